"""BLS signatures, anonymous tokens and identity-based encryption, with a Pairgate server."""

from pairgate import _native, agreement, group, ibe
from pairgate.client import Client
from pairgate.errors import (
    AgreementError,
    Code,
    DecryptionError,
    Error,
    KeyListError,
    ServiceError,
    TokensExpiringWarning,
    WalletError,
    WeakKeyWarning,
)
from pairgate.keys import KeyVersion, StoredKey
from pairgate.signatures import (
    MultiSignature,
    PossessionProof,
    Signed,
    SignedBatch,
    Verdict,
    VerifyItem,
    combine,
    verify,
    verify_batch,
)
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
    "AgreementError",
    "Balance",
    "Client",
    "Code",
    "DecryptionError",
    "Error",
    "KeyListError",
    "KeyVersion",
    "MultiSignature",
    "Outcome",
    "PossessionProof",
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
    "WeakKeyWarning",
    "agreement",
    "combine",
    "group",
    "ibe",
    "new_context",
    "verify",
    "verify_batch",
]
