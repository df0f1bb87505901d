"""BLS signatures, anonymous tokens and identity-based encryption, with a Pairgate server."""

from pairgate import _native, ibe
from pairgate.client import Client
from pairgate.errors import (
    Code,
    DecryptionError,
    Error,
    KeyListError,
    ServiceError,
    TokensExpiringWarning,
    WalletError,
)
from pairgate.keys import KeyVersion, StoredKey
from pairgate.signatures import Signed, SignedBatch, Verdict, VerifyItem, verify, verify_batch
from pairgate.tokens import (
    Outcome,
    Redemption,
    Token,
    TokenKey,
    TokenKeyList,
    TokenTerms,
    TokenUsage,
    new_context,
)
from pairgate.wallet import Balance, TokenState, Wallet

__version__ = _native.version

__all__ = [
    "Balance",
    "Client",
    "Code",
    "DecryptionError",
    "Error",
    "KeyListError",
    "KeyVersion",
    "Outcome",
    "Redemption",
    "ServiceError",
    "Signed",
    "SignedBatch",
    "StoredKey",
    "Token",
    "TokenKey",
    "TokenKeyList",
    "TokenState",
    "TokenTerms",
    "TokenUsage",
    "TokensExpiringWarning",
    "Verdict",
    "VerifyItem",
    "Wallet",
    "WalletError",
    "ibe",
    "new_context",
    "verify",
    "verify_batch",
]
