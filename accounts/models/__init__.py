from accounts.models.spend import DailySpend
from accounts.models.team import Correction, CorrectionStep, KnownTeam
from accounts.models.token import ApiToken
from accounts.models.user import User

__all__ = ["ApiToken", "Correction", "CorrectionStep", "DailySpend", "KnownTeam", "User"]
