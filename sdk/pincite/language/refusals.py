"""Say why a server refused. Its own message is left out, since it may repeat the draft."""

import re
from http import HTTPStatus

from pincite.errors import ModelError
from pincite.language.connection import Response

# In the words of llama.cpp, vLLM, Ollama and servers that follow OpenAI.
_TOO_LONG = re.compile(
    rb"exceed_context_size|context[ _](?:length|size|window)|max(?:imum)?[ _]model[ _]len"
    rb"|(?:prompt|input) (?:is )?too long|max_tokens must be at least 1, got -",
    re.IGNORECASE,
)


def too_long(host: str, remedy: str = "start the server with a larger context") -> ModelError:
    """The error for a question that the model cannot read whole."""
    return ModelError(
        f"The question is too long for the model's context at {host}, so it was not answered. "
        f"Shorten the facts or the rule, or {remedy}."
    )


def says_too_long(response: Response) -> bool:
    """Whether a refusal is for the length of the prompt."""
    return response.status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE or _TOO_LONG.search(response.body) is not None


def refusal(host: str, response: Response) -> ModelError:
    """The error for a response that is not a success."""
    if says_too_long(response):
        return too_long(host)
    redirects = HTTPStatus.MULTIPLE_CHOICES <= response.status < HTTPStatus.BAD_REQUEST
    cause = "redirects, which is not followed" if redirects else "refused"
    return ModelError(f"The server at {host} {cause} (HTTP {response.status}). Check its address, model and key.")
