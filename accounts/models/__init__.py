from accounts.models.invitation import Invitation
from accounts.models.oauth import OAuthGrant, OAuthSecret
from accounts.models.spend import DailySpend, DeletedAccountSpend, NewAccountSpend
from accounts.models.team import Correction, CorrectionStep, LinkedEntry
from accounts.models.token import ApiToken
from accounts.models.user import User

__all__ = [
    "ApiToken",
    "Correction",
    "CorrectionStep",
    "DailySpend",
    "DeletedAccountSpend",
    "Invitation",
    "LinkedEntry",
    "NewAccountSpend",
    "OAuthGrant",
    "OAuthSecret",
    "User",
]
