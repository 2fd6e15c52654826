"""Ollama's own API.

Its OpenAI-compatible one hides that a model is forwarded elsewhere, and cannot be told to keep a long prompt whole.
"""

import re

from pincite.errors import ModelError
from pincite.language.connection import Connection
from pincite.language.models import CUT_OFF, MALFORMED, Reply
from pincite.language.refusals import refusal, says_too_long, too_long

_CLOUD_NAME = re.compile(r":\s*(?:[^:/]*-)?cloud\s*$", re.IGNORECASE)
_VERSION = re.compile(r"(\d{1,4})\.(\d{1,4})\.(\d{1,4})")
# Earlier versions ignore "truncate", and cut a prompt down to a context that may be this small.
_REFUSES_LONG_PROMPTS_FROM = (0, 12, 6)
_SMALLEST_DEFAULT_CONTEXT = 2048


def is_cloud_name(model: str) -> bool:
    """Whether Ollama would take the name, such as NAME:cloud or NAME:TAG-cloud, for a model on its own servers."""
    return _CLOUD_NAME.search(model) is not None


class Ollama:
    """One model on an Ollama server."""

    def __init__(self, connection: Connection, model: str, version: tuple[int, ...]) -> None:
        self._connection = connection
        self._model = model
        self._version = version

    @classmethod
    def at(cls, connection: Connection, model: str) -> "Ollama | None":
        """Ask the server whether it is Ollama. Returns None if it is not."""
        response = connection.request(_api_path(connection, "version"))
        version = response.fields().get("version") if response.ok else None
        if not isinstance(version, str):
            return None
        numbers = _VERSION.match(version)
        return cls(connection, model, tuple(map(int, numbers.groups())) if numbers else ())

    def is_forwarded(self) -> bool:
        """Whether the model runs on another machine, whatever it is called. Only its name is sent."""
        response = self._connection.request(_api_path(self._connection, "show"), {"model": self._model})
        details = response.fields()
        if not response.ok or not details:
            raise ModelError(
                f"Ollama at {self._connection.host} cannot describe the model '{self._model}' "
                f"(HTTP {response.status}), so nothing was sent. Name one that `ollama list` shows."
            )
        return bool(details.get("remote_host") or details.get("remote_model"))

    def chat(self, prompt: str, max_tokens: int) -> Reply:
        """The model's reply. A prompt that does not fit its context is refused."""
        request = {
            "model": self._model,
            "messages": [{"role": "user", "content": prompt}],
            "stream": False,
            "think": False,
            # By default, the start of the prompt is dropped to make room, and the rule with it.
            "truncate": False,
            "shift": False,
            "options": {"temperature": 0, "num_predict": max_tokens},
        }
        host = self._connection.host
        response = self._connection.request(_api_path(self._connection, "chat"), request)
        if not response.ok and says_too_long(response):
            raise too_long(host, "start Ollama with a larger OLLAMA_CONTEXT_LENGTH")
        if not response.ok:
            raise refusal(host, response)

        fields = response.fields()
        message = fields.get("message")
        text = message.get("content") if isinstance(message, dict) else None
        if not isinstance(text, str) or not fields.get("done"):
            return Reply("", MALFORMED)
        tokens_read = fields.get("prompt_eval_count")
        tokens_read = tokens_read if isinstance(tokens_read, int) else 0
        if self._version < _REFUSES_LONG_PROMPTS_FROM and tokens_read >= _SMALLEST_DEFAULT_CONTEXT:
            raise ModelError(
                f"The question may be too long, and this version of Ollama at {host} cuts a long one without saying "
                "so. Its answer was not used. Shorten the facts or the rule, or update Ollama to 0.12.6 or later."
            )
        finished = fields.get("done_reason") in ("stop", None)
        return Reply(text, "" if finished else CUT_OFF, tokens_read)


def _api_path(connection: Connection, name: str) -> str:
    return f"{connection.path.removesuffix('/v1')}/api/{name}"
