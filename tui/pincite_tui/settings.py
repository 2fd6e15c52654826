"""The app's settings, in a TOML file. No draft is ever in it."""

from typing import TYPE_CHECKING, Literal

import tomli_w
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from pincite import InputError
from pincite.common.archives import file_errors
from pincite.common.atomic import write_file
from pincite.common.json_lines import describe
from pincite.common.paths import settings_path
from pincite.common.toml import read_toml
from pincite.law.body import Law

if TYPE_CHECKING:
    from pincite.language import ServerModel


class LanguageModelSettings(BaseModel):
    """The server that IRAC also asks, if the user has one."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    server: str = ""
    model: str = ""
    api_key: str = Field(default="", repr=False)
    allow_remote: bool = False

    def client(self) -> "ServerModel | None":
        """None without a server. Refuses one that the draft may not go to."""
        if not self.server:
            return None
        from pincite.language import ServerModel  # the app draws its first frame without it

        return ServerModel(self.server, self.model, api_key=self.api_key, allow_remote=self.allow_remote)


class Settings(BaseModel):
    """The contents of `settings.toml`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal[1] = 1
    law: Law = "us"
    pack: str = ""
    """A pack's folder, in place of the law's starter pack."""
    theme: Literal["dark", "light"] = "dark"
    language_model: LanguageModelSettings = LanguageModelSettings()
    keys: dict[str, str] = {}
    """From a command's id to its shortcut."""

    @classmethod
    def read(cls) -> "Settings | None":
        """The stored settings, or None before the first run. Raises `InputError` if they cannot be used."""
        path = settings_path()
        try:
            with file_errors(path):
                return cls.model_validate(read_toml(path)) if path.exists() else None
        except ValidationError as error:
            raise InputError(f"The settings in {path} were not used: {describe(error)}.") from None
        except InputError as error:
            raise InputError(f"The settings were not used. {error}") from None

    def write(self) -> None:
        """Store the settings, in a file that only the user can read."""
        settings_path().parent.mkdir(parents=True, exist_ok=True)
        # People link their settings to a folder of their own, and the link must stay.
        write_file(settings_path().resolve(), tomli_w.dumps(self.model_dump()).encode())
