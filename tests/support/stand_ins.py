"""Tiny models with random weights."""

import torch
from transformers import (
    BertConfig,
    BertForSequenceClassification,
    BertModel,
    BertTokenizerFast,
    GPT2Config,
    GPT2LMHeadModel,
    T5Config,
    T5ForConditionalGeneration,
)


def tokenizer(folder, words, **options):
    folder.mkdir(parents=True)
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *dict.fromkeys(words.lower().split())]
    (folder / "vocab.txt").write_text("\n".join(tokens), "utf-8")
    BertTokenizerFast(str(folder / "vocab.txt"), **options).save_pretrained(folder)
    torch.manual_seed(0)
    return len(tokens)


def tiny_bert(folder, words, labels=(), **shape):
    shape |= {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 64}
    config = BertConfig(vocab_size=tokenizer(folder, words), id2label=dict(enumerate(labels)) or None, **shape)
    (BertForSequenceClassification if labels else BertModel)(config).save_pretrained(folder)
    return folder


def tiny_language_model(folder, words, causal):
    size, ends = tokenizer(folder, words, eos_token="[SEP]"), {"eos_token_id": 3, "pad_token_id": 0}
    if causal:
        model = GPT2LMHeadModel(GPT2Config(size, n_positions=400, n_embd=32, n_layer=1, n_head=2, **ends))
    else:
        model = T5ForConditionalGeneration(T5Config(size, 32, 8, 64, 1, num_heads=2, decoder_start_token_id=0, **ends))
    model.save_pretrained(folder)
    return folder
