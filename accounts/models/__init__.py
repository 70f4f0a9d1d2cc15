from accounts.models.alerts import Alert, AlertChannel, AlertKind, ChannelKind, Delivery, Subscriber
from accounts.models.invitation import Invitation
from accounts.models.oauth import OAuthGrant, OAuthSecret
from accounts.models.spend import DailySpend, DeletedAccountSpend, NewAccountSpend
from accounts.models.team import Correction, CorrectionStep, LinkedEntry
from accounts.models.token import ApiToken
from accounts.models.user import User

__all__ = [
    "Alert",
    "AlertChannel",
    "AlertKind",
    "ApiToken",
    "ChannelKind",
    "Correction",
    "CorrectionStep",
    "DailySpend",
    "DeletedAccountSpend",
    "Delivery",
    "Invitation",
    "LinkedEntry",
    "NewAccountSpend",
    "OAuthGrant",
    "OAuthSecret",
    "Subscriber",
    "User",
]
