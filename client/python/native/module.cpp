// pairgate._native, which only the package calls. Its stub is _native.pyi.
#include <pybind11/functional.h>

#include <algorithm>

#include "interpreter.hpp"
#include "pairgate/agreement.hpp"
#include "values.hpp"

namespace pairgate::python {
namespace {

using Text = const std::string&;
// pybind11's own TypeError would quote the arguments, which may be secret.
using Data = const py::object&;
using Version = std::uint32_t;
using std::chrono::milliseconds;

template <class... Details>
void raise(const char* type, const std::exception& error, const Details&... details) {
  const py::object kind = py::module_::import("pairgate.errors").attr(type);
  PyErr_SetObject(kind.ptr(), kind(out(error.what()), details...).ptr());
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11's signature
void translate(std::exception_ptr thrown) {
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const ServiceError& error) {
    raise("ServiceError", error, static_cast<int>(error.code()), error.reason(),
          std::chrono::duration<double>(error.retry_after()).count());
  } catch (const WalletError& error) {
    raise("WalletError", error);
  } catch (const KeyListError& error) {
    raise("KeyListError", error);
  } catch (const DecryptionError& error) {
    raise("DecryptionError", error);
  } catch (const AgreementError& error) {
    raise("AgreementError", error);
  } catch (const std::invalid_argument& error) {
    PyErr_SetObject(PyExc_ValueError, out(error.what()).ptr());
  } catch (const py::cast_error&) {
    PyErr_SetString(PyExc_TypeError, "a value has the wrong type or range; see the annotations");
  }
}

Client connect(const py::kwargs& given) {
  const auto text = [&](const char* name) { return given[name].cast<std::string>(); };
  const auto time = [&](const char* name) {
    return milliseconds(given[name].cast<std::int64_t>());
  };
  const ClientOptions options{text("server"),          given["insecure"].cast<bool>(),
                              text("profile"),         text("ca"),
                              text("certificate"),     text("private_key"),
                              text("api_key"),         text("server_name"),
                              time("connect_timeout"), time("request_timeout"),
                              time("retry_timeout")};
  return remotely([&] { return Client(options); });
}

py::object redeem(const Client& client, Text name, const py::iterable& given) {
  std::vector<Spend> spends;
  for (const py::handle each : given) {
    const auto [token, object] = each.cast<std::pair<std::string, py::object>>();
    const Bytes context = copy(object);
    Spend& spend = spends.emplace_back(Spend{token, {}});
    if (context.size() != spend.context.bytes.size())
      throw std::invalid_argument("a context has 16 bytes, as from new_context()");
    std::copy(context.begin(), context.end(), spend.context.bytes.begin());
  }
  return out(remotely([&] { return client.redeem_batch(name, spends); }));
}

ByteReader reader_from(const py::function& read) {
  return [&read](std::span<std::uint8_t> buffer) {
    return locked([&] {
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      const py::bytes piece = as_bytes(call(read, py::int_(buffer.size())));
      const ByteView bytes = view(piece);
      if (bytes.size() > buffer.size())
        throw std::invalid_argument("read() gave more than was asked for");
      std::copy(bytes.begin(), bytes.end(), buffer.begin());
      return bytes.size();
    });
  };
}

ByteWriter writer_to(const py::function& write) {
  return [&write](ByteView bytes) { locked([&] { call(write, out(bytes)); }); };
}

void decrypt_through(const Client& client, Text name, Text identity, const py::function& read,
                     const py::function& write, Data associated) {
  const Bytes data = copy(associated);
  remotely([&] { client.decrypt(name, identity, reader_from(read), writer_to(write), data); });
}

void bind_client(py::module_& module) {
  using Self = const Client&;
  py::class_<Client, std::unique_ptr<Client, CloseClient>>(module, "Client")
      .def(py::init(&connect))
      .def("with_timeout",
           [](Self self, std::int64_t time) { return self.with_timeout(milliseconds(time)); })
      .def("verify",
           [](Self self, const py::iterable& given) {
             const auto items = items_in(given);
             return out(remotely([&] { return self.verify_batch(items); }));
           })
      .def("aggregate",
           [](Self self, Text suite, const py::iterable& given) {
             const auto signatures = copy_all(given);
             return out(remotely([&] { return self.aggregate(suite_named(suite), signatures); }));
           })
      .def("compute",
           [](Self self, const py::iterable& given) {
             const auto tasks = tasks_in(given);
             return out(remotely([&] { return self.compute(tasks); }));
           })
      .def("sign",
           [](Self self, Text name, const py::iterable& given, Version version) {
             const auto messages = copy_all(given);
             return out(remotely([&] { return self.sign_batch(name, messages, version); }));
           })
      .def("prove_possession",
           [](Self self, Text name, Version version) {
             return out(remotely([&] { return self.prove_possession(name, version); }));
           })
      .def("create_key",
           [](Self self, Text name, Text purpose, Text suite, Text dst, const py::dict& given) {
             const TokenTerms terms = terms_in(given);
             const auto chosen = suite.empty() ? std::nullopt : std::optional(suite_named(suite));
             return out(remotely([&] {
               return self.create_key(name, purpose_named(purpose), chosen, dst, terms);
             }));
           })
      .def("rotate_key",
           [](Self self, Text name, const py::dict& given) {
             const TokenTerms terms = terms_in(given);
             return out(remotely([&] { return self.rotate_key(name, terms).key; }));
           })
      .def("get_key",
           [](Self self, Text name) { return out(remotely([&] { return self.get_key(name); })); })
      .def("redeem", redeem)
      .def("token_keys", [](Self self) { return out(remotely([&] { return self.token_keys(); })); })
      .def("token_usage",
           [](Self self, Text name) {
             return out(remotely([&] { return self.token_usage(name); }));
           })
      .def("master_key",
           [](Self self, Text name, Version version) {
             return out(remotely([&] { return self.master_key(name, version); }));
           })
      .def("decrypt", decrypt_through)
      .def("extract_key", [](Self self, Text name, Text identity, Version version) {
        return remotely([&] { return self.extract_key(name, identity, version); });
      });
}

using Warn = std::function<void(py::object)>;
using Clock = std::function<std::int64_t()>;

// pybind11 takes the interpreter's lock whenever it calls, copies or frees such a function.
WalletOptions wallet_options(bool create, const Warn& warn, const Clock& clock) {
  const auto tell = [warn](const Balance& balance) { locked([&] { warn(out(balance)); }); };
  WalletOptions options{create, tell};
  if (clock) options.clock = [clock] { return time_at(clock()); };
  return options;
}

py::list tokens_of(const Wallet& wallet) {
  py::list all;
  unlocked([&] {
    wallet.for_each([&](const Token& token, TokenState state, const TokenKey& /*key*/) {
      locked([&] { all.append(py::make_tuple(out(token), out(state_name(state)))); });
    });
  });
  return all;
}

void bind_wallet(py::module_& module) {
  py::class_<Wallet>(module, "Wallet")
      .def(py::init([](Text file, bool create, const Warn& warn, const Clock& clock) {
        return unlocked([&] { return Wallet(file, wallet_options(create, warn, clock)); });
      }))
      .def_static(
          "restore",
          [](Text file, Text seed, const Client& client, const Warn& warn, const Clock& clock) {
            return remotely([&] {
              return Wallet::restore(file, seed, client, wallet_options(true, warn, clock));
            });
          })
      .def("issue",
           [](Wallet& self, const Client& client, Text name, std::size_t count) {
             return remotely([&] { return self.issue(client, name, count); });
           })
      .def("take",
           [](Wallet& self, Text name, std::size_t count, bool possibly_spent) {
             const TokenState state =
                 possibly_spent ? TokenState::possibly_spent : TokenState::ready;
             return out(unlocked([&] { return self.take_many(name, count, state); }));
           })
      .def("balance",
           [](const Wallet& self) { return out(unlocked([&] { return self.balance(); })); })
      .def("tokens", tokens_of)
      .def("token_keys",
           [](const Wallet& self) { return out(unlocked([&] { return self.token_keys(); })); })
      .def("refresh",
           [](Wallet& self, const Client& client) {
             return out(remotely([&] { return self.refresh(client); }));
           })
      .def("seed", [](const Wallet& self) { return unlocked([&] { return self.seed(); }); });
}

void bind_ibe(py::module_& module) {
  using Key = const ibe::IdentityKey&;
  using Function = const py::function&;
  py::class_<ibe::IdentityKey>(module, "IdentityKey")
      .def(py::init(
          [](Data encoding) { return ibe::IdentityKey::decode(view(as_bytes(encoding))); }))
      .def("master", [](Key self) { return out(self.master()); })
      .def("identity", [](Key self) { return out(self.identity()); })
      .def("encoding", [](Key self) { return out(self.encoding()); });
  module.def("master_key",
             [](Data encoding) { return out(ibe::MasterKey::decode(view(as_bytes(encoding)))); });
  module.def("recipient_of", [](Data ciphertext) {
    const auto [name, version, identity] = ibe::recipient_of(view(as_bytes(ciphertext)));
    return py::dict("key_name"_a = out(name), "key_version"_a = version,
                    "identity"_a = out(identity));
  });
  module.def("encrypt", [](Data encoding, Text identity, Function read, Function write,
                           Data associated) {
    const ibe::MasterKey master = ibe::MasterKey::decode(view(as_bytes(encoding)));
    const Bytes data = copy(associated);
    unlocked([&] { ibe::encrypt(master, identity, reader_from(read), writer_to(write), data); });
  });
  module.def("decrypt", [](Key key, Function read, Function write, Data associated) {
    const Bytes data = copy(associated);
    unlocked([&] { ibe::decrypt(key, reader_from(read), writer_to(write), data); });
  });
}

// These keep the interpreter's lock, since a party is for one thread.
void bind_agreement(py::module_& module) {
  using agreement::Party;
  py::class_<Party>(module, "Party")
      .def(py::init([](const ibe::IdentityKey& key, Text peer, Data context) {
        return Party(key, peer, copy(context));
      }))
      .def("offer", [](const Party& self) { return out(self.offer()); })
      .def("confirmation",
           [](Party& self, Data offer) { return out(self.confirmation(copy(offer))); })
      .def("session_key", [](Party& self, Data confirmation) {
        return out(self.session_key(copy(confirmation)));
      });
}

py::object combine(Text suite, const py::iterable& given) {
  std::vector<bls::MultiSignature> parts;
  for (const py::handle part : given)
    parts.push_back({copy_all(part.attr("messages")), copy(part.attr("signature"))});
  const bls::MultiSignature whole =
      unlocked([&] { return bls::combine(suite_named(suite), parts); });
  return py::dict("messages"_a = out(whole.messages), "signature"_a = out(whole.signature));
}

void bind(py::module_& module) {
  py::register_local_exception_translator(translate);
  module.attr("version") = PAIRGATE_VERSION;
  module.def("verify", [](const py::iterable& given) {
    static const bls::Verifier& verifier = *new bls::Verifier;
    const auto items = items_in(given);
    if (items.empty()) throw std::invalid_argument("there are no items to verify");
    return out(unlocked([&] { return verifier.verify_batch(items); }));
  });
  module.def("parse_token", [](Text text) {
    const std::optional<Token> token = Token::parse(text);
    if (!token) throw std::invalid_argument("the text is not a token");
    return out(*token);
  });
  module.def("check_head", [](Data encoding, Text other) {
    const TokenKeyList list{{}, {}, copy(encoding)};
    unlocked([&] { list.check_head(other); });
  });
  module.def("combine", combine);
  module.def("compute", [](const py::iterable& given) {
    const auto tasks = tasks_in(given);
    return out(unlocked([&] { return group::compute(tasks); }));
  });
  bind_ibe(module);
  bind_agreement(module);
  bind_client(module);
  bind_wallet(module);
}

}  // namespace
}  // namespace pairgate::python

PYBIND11_MODULE(_native, module) { pairgate::python::bind(module); }
