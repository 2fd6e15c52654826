"""The chat completions API, which most servers take from OpenAI."""

import json
from typing import Any

from pincite.language.connection import Connection, Response
from pincite.language.models import CUT_OFF, MALFORMED, Reply
from pincite.language.refusals import refusal

# These pass options on to the model's chat template. Others may refuse a field that they do not know.
_TAKE_TEMPLATE_OPTIONS = ("llamacpp", "vllm")


class Completions:
    """One model on an OpenAI-compatible server."""

    def __init__(self, connection: Connection, model: str) -> None:
        self._connection = connection
        self._options: dict[str, Any] = {"temperature": 0, "stream": False}
        if model:
            self._options["model"] = model
        if _takes_template_options(connection):
            self._options["chat_template_kwargs"] = {"enable_thinking": False}

    def chat(self, prompt: str, max_tokens: int) -> Reply:
        """The model's reply."""
        request = {"messages": [{"role": "user", "content": prompt}], "max_tokens": max_tokens, **self._options}
        response = self._connection.request(f"{self._connection.path}/chat/completions", request)
        if not response.ok:
            raise refusal(self._connection.host, response)
        try:
            # Some servers stream whatever they are asked.
            return _streamed_reply(response) if response.body.startswith(b"data:") else _whole_reply(response)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return Reply("", MALFORMED)


def _takes_template_options(connection: Connection) -> bool:
    """A server names itself as the owner of its models."""
    models = connection.request(f"{connection.path}/models").fields().get("data")
    if not isinstance(models, list):
        return False
    return any(isinstance(model, dict) and model.get("owned_by") in _TAKE_TEMPLATE_OPTIONS for model in models)


def _whole_reply(response: Response) -> Reply:
    fields = response.fields()
    choice = fields["choices"][0]
    text = choice["message"].get("content")
    tokens_read = int((fields.get("usage") or {}).get("prompt_tokens") or 0)
    if choice.get("finish_reason") not in ("stop", None):
        # There is no text at all when thinking took every token.
        return Reply(text or "", CUT_OFF, tokens_read)
    if not isinstance(text, str):
        return Reply("", MALFORMED)
    return Reply(text, "", tokens_read)


def _streamed_reply(response: Response) -> Reply:
    lines = [line for line in response.body.splitlines() if line.startswith(b"data:") and b"{" in line]
    choices = [choice for line in lines for choice in json.loads(line.removeprefix(b"data:"))["choices"]]
    text = "".join(choice["delta"].get("content") or "" for choice in choices)
    finished = choices[-1].get("finish_reason") == "stop"
    return Reply(text, "" if finished else CUT_OFF)
