"""Signs in for setup: as the admin if there is one, and as the bot, whose account may be yet to make."""

import os
import secrets
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from bot.base.errors import InputError
from bot.domain.config import Address, Config
from bot.files.values import UserId, option
from bot.files.writing import write_private
from bot.operations.setup.answers import Answers
from bot.operations.setup.server import CLIENT, Admin, Refusal, Session

BOT_NAME = "Cofacilitator"
PASSWORD_VARIABLE = "COFACILITATOR_PASSWORD"


class Access:
    """Making one only looks. `open_bot` is the first change."""

    def __init__(self, answers: Answers, config: Config | None, folder: Path, cleanup: ExitStack) -> None:
        self._answers, self._folder, self._cleanup = answers, folder, cleanup
        question = "What is the homeserver's address, such as matrix.example.org?"
        address = config.homeserver if config else answers.text("homeserver", question, Address)
        self.server = Session(option("--homeserver", Address, address))
        self.passwords = self.server.takes_passwords()
        self.admin = self._sign_in_admin()
        self.makes_accounts = bool(self.admin and self.passwords and not self.server.delegates_sign_in())
        self.bot: Session | None = None
        """None while its account is yet to be made."""
        self.promised: set[str] = set()
        """The ids of the accounts that this run is to make."""
        self._secret = ""
        self._by_token = bool(config.access_token if config else answers["token-file"] or not self.passwords)
        self.user = self._resume(config) if config else self._begin()

    @property
    def server_name(self) -> str:
        return self.user.partition(":")[2]

    @property
    def settings(self) -> dict[str, Any]:
        """What a new config says of the account."""
        key, file = ("access_token", "token") if self._by_token else ("password", "password")
        return {"homeserver": self.server.address, "user": self.user, key: {"file": file}}

    def profile(self, user: str) -> dict[str, Any] | None:
        """None for someone who has no account here. Another homeserver's people are taken on trust."""
        if not user.endswith(f":{self.server_name}"):
            return {}
        if self.admin:
            return self.admin.account(user)
        assert self.bot
        try:
            return dict(self.bot.call("GET", CLIENT + "/profile/{}", user))
        except Refusal as refusal:  # Some homeservers show a profile only to those who share a room.
            return None if refusal.status == 404 else {}

    def open_bot(self) -> Session:
        if self._secret:
            write_private(self._folder / ("token" if self._by_token else "password"), f"{self._secret}\n")
        if self.admin and not self.bot:
            self.admin.make_account(self.user, BOT_NAME, self._secret)
            self.bot = self._passing(self.admin.act_as(self.user))
        if self.admin:
            self.admin.lift_rate_limit(self.user)
        assert self.bot
        return self.bot

    def _sign_in_admin(self) -> Admin | None:
        answers = self._answers
        server = Session(option("--admin-address", Address, answers["admin-address"] or self.server.address))
        by_token = answers["admin-token-file"] or (
            not self.passwords and answers.agrees("admin", "Do you have a Synapse admin's access token?")
        )
        question = "To have accounts made, give the user name of a Synapse admin. Otherwise press Enter:"
        if by_token:
            session = server.with_token(answers.secret("admin-token-file", "The admin's token:"), "The admin's")
        elif self.passwords and (name := answers.text("admin", question, default="")):
            password = answers.secret("admin-password-file", "The admin's password:")
            session = self._passing(server.with_password(name, password))
        else:
            return None
        admin = Admin(session)
        admin.check()
        return admin

    def _resume(self, config: Config) -> str:
        if config.access_token:
            self.bot = self.server.with_token(config.access_token.read(), "The bot's")
        else:
            with suppress(Refusal):  # Synapse cannot do this where another service signs people in.
                self.bot = self._passing(self.admin.act_as(config.user)) if self.admin else None
            self.bot = self.bot or self._passing(self.server.with_password(config.user, config.password.read()))
        return config.user

    def _begin(self) -> str:
        answers = self._answers
        if self._by_token:
            self._secret = answers.secret("token-file", "Passwords are off. The access token of the bot's account:")
            self.bot = self.server.with_token(self._secret, "The bot's")
            if not self.bot.call("GET", f"{CLIENT}/account/whoami").get("device_id"):
                raise InputError("The bot's token has no device, so it cannot encrypt. Use one from signing in")
        else:
            question = "What is the user name of the bot's own account?"
            if self.admin and self.makes_accounts:
                name = user_id(answers["user"] or "cofacilitator", self.admin.server_name, "--user")
                if not self.admin.account(name):
                    self._secret = secrets.token_urlsafe(32)
                    return name
            else:
                name = answers.text("user", question)
            self._secret = self._bot_password(name)
            self.bot = self._passing(self.server.with_password(name, self._secret))
        if self.admin and self.admin.session.user == self.bot.user:
            raise InputError("The bot needs an account of its own, and not the admin's")
        return self.bot.user

    def _bot_password(self, name: str) -> str:
        kept = self._folder / "password"  # A run that was cut short leaves it.
        if not self._answers["password-file"] and kept.is_file():
            self._answers.given["password-file"] = kept
        from_environment = not self._answers["password-file"] and os.environ.get(PASSWORD_VARIABLE)
        return from_environment or self._answers.secret("password-file", f"The password of {name}:")

    def _passing(self, session: Session) -> Session:
        def sign_out() -> None:
            with suppress(InputError):
                session.sign_out()

        self._cleanup.callback(sign_out)
        return session


def user_id(written: str, server_name: str, what: str) -> str:
    """A whole Matrix id from one that may lack its @ or its server."""
    name = written.strip().removeprefix("https://matrix.to/#/").removeprefix("@")
    if "@" in name:
        raise InputError(f"{what} is an e-mail address. A Matrix id is like @name:{server_name}")
    return str(option(what, UserId, f"@{name}" if ":" in name else f"@{name}:{server_name}"))
