"""Tiny models with random weights."""

import torch
from transformers import (
    BertConfig,
    BertForSequenceClassification,
    BertModel,
    BertTokenizerFast,
    DebertaV2Config,
    DebertaV2ForSequenceClassification,
    GPT2Config,
    GPT2LMHeadModel,
    T5Config,
    T5ForConditionalGeneration,
)

ENTAILMENT_LABELS = ("neutral", "entailment", "contradiction")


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


def tiny_deberta(folder, words):
    """An entailment model of DeBERTa-v3's architecture. Like the real one, it has outliers at a few tokens."""
    config = DebertaV2Config(
        vocab_size=tokenizer(folder, words),
        id2label=dict(enumerate(ENTAILMENT_LABELS)),
        hidden_size=32,
        pooler_hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=3,
        num_attention_heads=2,
        initializer_range=0.2,
        relative_attention=True,
        position_buckets=16,
        pos_att_type=["p2c", "c2p"],
        share_att_key=True,
        position_biased_input=False,
        norm_rel_ebd="layer_norm",
        type_vocab_size=0,
    )
    model = DebertaV2ForSequenceClassification(config).requires_grad_(False)
    first_layer = model.deberta.encoder.layer[0]
    # Only [SEP] has the first dimension.
    embeddings = model.deberta.embeddings.word_embeddings.weight
    embeddings[:, 0] = 0
    embeddings[3, 0] = 10
    first_layer.attention.output.dense.weight[0] = 0
    # One neuron answers that with a huge value. Nothing reads its block of 16.
    first_layer.intermediate.dense.weight[:, 0] = -1  # the others are silent there
    first_layer.intermediate.dense.weight[0] = 0
    first_layer.intermediate.dense.weight[0, 0] = 5000
    first_layer.intermediate.dense.bias[0] = -10_000
    first_layer.output.dense.weight[:, :16] = 0
    first_layer.output.dense.weight *= 3  # so that the other neurons matter
    model.classifier.weight *= 4  # so that its answers are firm
    model.save_pretrained(folder)
    return folder


def tiny_language_model(folder, words, causal):
    size, ends = tokenizer(folder, words, eos_token="[SEP]"), {"eos_token_id": 3, "pad_token_id": 0}
    if causal:
        model = GPT2LMHeadModel(GPT2Config(size, n_positions=400, n_embd=32, n_layer=1, n_head=2, **ends))
    else:
        model = T5ForConditionalGeneration(T5Config(size, 32, 8, 64, 1, num_heads=2, decoder_start_token_id=0, **ends))
    model.save_pretrained(folder)
    return folder
