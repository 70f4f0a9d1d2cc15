from accounts.models.allowance import DailySpend
from accounts.models.token import ApiToken
from accounts.models.user import User

__all__ = ["ApiToken", "DailySpend", "User"]
