import io
import os

from harness import Case

from pairgate import DecryptionError, ibe


class Trickle(io.BytesIO):
    """Reads and writes less than it is asked to, as a pipe or a socket may."""

    def read(self, size):
        return super().read(min(size, 999))

    def write(self, data):
        return super().write(data[:999])


class Ibe(Case):
    def setUp(self):
        self.name = self.new_key("ibe")
        self.master = self.client.master_key(self.name)
        self.key = self.client.extract_key(self.name, "zoë")

    def test_decryption_undoes_encryption(self):
        for size in 0, 1, 65_536, 200_000:
            plaintext = os.urandom(size)
            ciphertext = ibe.encrypt(self.master, "zoë", plaintext, b"data")
            self.assertEqual(ibe.decrypt(self.key, ciphertext, b"data"), plaintext)
            self.assertEqual(
                ibe.recipient_of(ciphertext[:2048]), ibe.Recipient(self.name, 1, "zoë")
            )

    def test_nothing_else_decrypts(self):
        ciphertext = ibe.encrypt(self.master, "zoë", b"secret")
        self.client.rotate_key(self.name)
        for arguments in (
            (self.client.extract_key(self.name, "Zoë", version=1), ciphertext),
            (self.client.extract_key(self.name, "zoë"), ciphertext),
            (self.key, ciphertext, b"data"),
            (self.key, ciphertext[:-1]),
            (self.key, ciphertext + b"\0"),
            (self.key, b""),
        ):
            self.assertRaises(DecryptionError, ibe.decrypt, *arguments)

    def test_keys_come_back_from_their_encodings(self):
        key = ibe.IdentityKey.decode(self.key.encoding)
        self.assertEqual((key.identity, key.master), ("zoë", self.master))
        self.assertEqual(ibe.MasterKey.decode(self.master.encoding), self.master)
        self.assertRaises(ValueError, ibe.IdentityKey.decode, self.master.encoding)
        self.assertRaises(ValueError, ibe.MasterKey.decode, self.key.encoding)

    def test_streams_take_short_reads_and_writes(self):
        plaintext, middle, end = os.urandom(200_000), Trickle(), Trickle()
        ibe.encrypt_stream(self.master, "zoë", Trickle(plaintext), middle)
        ibe.decrypt_stream(self.key, Trickle(middle.getvalue()), end)
        self.assertEqual(end.getvalue(), plaintext)

    def test_a_stream_passes_on_its_files_errors(self):
        closed = io.BytesIO()
        closed.close()
        for source, sink in (closed, io.BytesIO()), (io.BytesIO(), closed):
            with self.assertRaisesRegex(ValueError, "closed file"):
                ibe.encrypt_stream(self.master, "zoë", source, sink)
        with self.assertRaisesRegex(TypeError, "not str"):
            ibe.encrypt_stream(self.master, "zoë", io.StringIO("text"), io.BytesIO())
