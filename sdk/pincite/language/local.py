"""A Hugging Face language model in this process. It needs torch, so nothing else in inference imports it."""

from typing import Any

from pincite.errors import ModelError, require_extra
from pincite.language.models import CUT_OFF, Reply

# For models with relative positions, which state no limit.
_USUAL_WINDOW = 2048


class LocalModel:
    """A causal or sequence-to-sequence language model, run in this process by transformers.

    Pass one to `Pincite.reason` as its `model`.

    Attributes:
        name: What a report calls it.
        window: How many tokens it can read.
    """

    def __init__(self, name: str, device: str | None = "auto") -> None:
        """Load a model, downloading it if need be.

        Args:
            name: A Hugging Face name or a folder. Its weights must be safetensors.
            device: "cpu", "cuda", or "auto" for a GPU if there is one.

        Raises:
            ModelError: The model cannot be loaded, or "cuda" was asked for and there is no GPU.
            MissingExtraError: The 'train' extra is not installed.
        """
        require_extra("train")
        import torch
        from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

        self.name = name
        if device in ("auto", None):
            device = "cuda" if torch.cuda.is_available() else "cpu"
        elif device == "cuda" and not torch.cuda.is_available():
            raise ModelError(f"Cannot run the language model '{name}' on cuda: torch finds no GPU.")
        try:
            self.is_seq2seq: bool = AutoConfig.from_pretrained(name).is_encoder_decoder
            loader = AutoModelForSeq2SeqLM if self.is_seq2seq else AutoModelForCausalLM
            self.model: Any = loader.from_pretrained(name, use_safetensors=True)
            self.tokenizer = AutoTokenizer.from_pretrained(name)
        except (OSError, ValueError) as error:
            raise ModelError(f"Cannot load the language model '{name}': {error}") from error
        self.model.to(device).eval()
        self.window: int = getattr(self.model.config, "max_position_embeddings", _USUAL_WINDOW)

    def tokens(self, prompt: str) -> list[int]:
        """The prompt as the model reads it, inside its chat template if it has one."""
        chat = bool(self.tokenizer.chat_template)
        if chat:
            turns = [{"role": "user", "content": prompt}]
            prompt = self.tokenizer.apply_chat_template(
                turns, tokenize=False, add_generation_prompt=True, enable_thinking=False
            )
        return list(self.tokenizer(prompt, add_special_tokens=not chat, verbose=False).input_ids)

    def complete(self, prompt: str, max_tokens: int) -> Reply:
        """Ask the model, with greedy decoding.

        Args:
            prompt: The whole question.
            max_tokens: The most that the answer may take.

        Returns:
            The reply. Its `fault` says if it is cut off, or if the prompt was too long to read.
        """
        import torch

        ids = torch.tensor([self.tokens(prompt)], device=self.model.device)
        room = self.window - ids.shape[1]
        if room < 1:
            return Reply("", f"The question is longer than the {self.window:,} tokens that the model can read.")
        limit = max_tokens if self.is_seq2seq else min(max_tokens, room)
        padding = self.tokenizer.pad_token_id if self.tokenizer.pad_token else self.tokenizer.eos_token_id
        options = {"max_new_tokens": limit, "do_sample": False, "pad_token_id": padding}
        written = self.model.generate(ids, attention_mask=torch.ones_like(ids), **options)[0]
        # The output opens with a start token, or with the prompt itself.
        given = 1 if self.is_seq2seq else ids.shape[1]
        written = written[given:]
        is_cut = len(written) >= limit and written[-1] != self.tokenizer.eos_token_id
        text = self.tokenizer.decode(written, skip_special_tokens=True)
        return Reply(text, CUT_OFF if is_cut else "")
