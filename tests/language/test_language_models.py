import json
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import pytest

from pincite import InputError, ModelError, Pincite
from pincite.language import APPROACHES, ServerModel
from pincite.language.local import LocalModel
from pincite.language.orders import METHODS
from pincite.training import train
from pincite_export import export_pack
from runs import Killed, kill_at, same_files
from samples import write_rows
from stand_ins import tiny_bert, tiny_language_model

RULE, FACTS = "A guest may swim if the pool is open.", "Ada is staying at the inn by the lake."


@pytest.fixture
def ask(with_library, server):
    def run(*replies, approach="irac", facts=FACTS, **options):
        server.replies += replies
        return with_library.reason(facts, RULE, model=ServerModel(server.url, "small", **options), approach=approach)

    return run


@pytest.mark.parametrize("approach", APPROACHES)
def test_each_approach_sends_its_own_prompt(ask, server, approach):
    result = ask(*["First, the pool."] * (approach == "chain-of-thought"), "Answer: True", approach=approach)
    path, body = server.requests[-1]
    prompt = body["messages"][0]["content"]
    assert (result.verdict, path, body["temperature"], body["model"]) == (
        "supported",
        "/v1/chat/completions",
        0,
        "small",
    )
    assert prompt.count("Rule: A ") + prompt.count("Rule: An ") == 1 + (
        int(approach[0]) if approach[0].isdigit() else 0
    )
    assert all(step in prompt for step in (RULE, FACTS, *METHODS.get(approach, ())))
    assert ("First, the pool." in prompt) == (approach == "chain-of-thought")


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("False.", "contradicted"),
        ("The pool is shut.\n**Answer:** false", "contradicted"),
        ("<think>Answer: True</think>Unknown", "undetermined"),
    ],
)
def test_an_answer_is_read(ask, reply, verdict):
    result = ask(reply)
    assert (result.verdict, result.opinion.flags) == (verdict, ())


CUT = json.dumps({"choices": [{"message": {"content": "Answer: True"}, "finish_reason": "length"}]}).encode()


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "No pool is mentioned",
        "True or False",
        "Answer: True. Answer: False.",
        CUT,
        CUT[:30],
        b"<html>",
        b'{"choices": []}',
    ],
)
def test_an_unreadable_reply_is_undetermined(ask, reply):
    result = ask(reply)
    assert (result.verdict, len(result.opinion.flags)) == ("undetermined", 1)


def test_invented_quotations_and_authorities_are_flagged(ask):
    real = 'The rule says "the pool is open". See 42 U.S.C. § 1983; Quillfeather v. Marsh County, 901 F.3d 101 (2011).'
    assert ask(f"{real} Answer: True").opinion.flags == ()
    invented = [
        "“guests may always swim”",
        "42 U.S.C. § 19830",
        "Lido v. Baths, 905 F.3d 9",
        "Tarn v. Mere",
        "29 C.F.R. § 1.2",
    ]
    result = ask(f"It says {'; and see '.join(invented)}. Answer: True")
    assert result.verdict == "undetermined"
    assert [any(words in flag for flag in result.opinion.flags) for words in invented] == [True] * 5


def test_a_model_that_opposes_the_built_in_reasoner_decides_nothing(ask):
    assert ask("Answer: False", facts="The pool is open.").verdict == "undetermined"


def test_a_busy_server_is_retried_and_a_slow_one_is_given_up(ask):
    assert ask(429, 503, "True").verdict == "supported"
    with pytest.raises(ModelError, match="busy"):
        ask(429, 429, 429)
    with pytest.raises(ModelError, match="did not answer"):
        ask(0.5, timeout=0.1)


@pytest.mark.parametrize(
    "host",
    [
        "models.example",
        "192.0.2.1",
        "localhost.example",
        "127.0.0.1.example",
        "[2001:db8::1]",
        "localhost@models.example",
    ],
)
def test_another_machine_is_refused_before_anything_is_looked_up(host, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", None)
    with pytest.raises(InputError):
        ServerModel(f"http://{host}/v1")
    assert not ServerModel("https://models.example/v1", allow_remote=True).is_local


def test_neither_a_proxy_nor_a_redirect_is_followed(ask, server, monkeypatch):
    for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
        monkeypatch.setenv(name, server.url)
    monkeypatch.setenv("no_proxy", "")
    with pytest.raises(ModelError, match="redirects"):
        ask(307)
    assert [path for path, _ in server.requests] == ["/api/version", "/v1/models", "/v1/chat/completions"]


def test_a_real_server_on_loopback(alone, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [Path(sys.executable).with_name("transformers"), "serve", "--host", "127.0.0.1", "--port", str(port)]
    with (tmp_path / "log").open("w") as log, subprocess.Popen(command, stdout=log, stderr=log) as process:
        try:
            while process.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.2)
            model = ServerModel(f"http://127.0.0.1:{port}/v1", "HuggingFaceTB/SmolLM2-135M-Instruct")
            assert "Paris" in model.complete("What is the capital of France?", 12).text
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("target", "causal"),
    [("labels", False), ("labels", True), ("pseudo-explanations", False), ("own-explanations", False)],
)
def test_fine_tuning_teaches_the_answer(alone, tmp_path, target, causal):
    words = f"true false , because shut {RULE[:-1]}"
    base, embedder = tiny_language_model(tmp_path / "base", words, causal), tiny_bert(tmp_path / "embedder", words)
    file = write_rows(
        tmp_path / "p.jsonl", [{"rule": RULE, "facts": "The pool is shut.", "verdict": "contradicted"}] * 8
    )
    settings = {"model": base, "target": target, "embedder": embedder, "epochs": 60, "learning_rate": 1e-2}
    losses = train("reasoner", tmp_path / "tuned", problems=file, **settings)
    opinion = alone.reason(
        "The pool is shut.", RULE, model=LocalModel(str(tmp_path / "tuned")), approach="zero-shot"
    ).opinion
    assert losses["loss_epoch_60"] < losses["loss_epoch_1"] / 3
    assert opinion.reply.startswith("false, because" if target == "pseudo-explanations" else "false")


def test_an_entailment_model_trains_and_ships_inside_a_pack(alone, tmp_path, monkeypatch):
    labels = ("neutral", "entailment", "contradiction")
    base = tiny_bert(tmp_path / "base", "the pool is open shut blue", labels, initializer_range=0.2)
    row = {
        "condition": "The pool is open.",
        "met": ["The pool is open."],
        "not_met": ["The pool is shut."],
        "silent": ["The pool is blue."],
    }
    settings = {"model": base, "epochs": 80, "learning_rate": 1e-2, "echoes": False, "model_written": []}
    scores = train(
        "entailment", tmp_path / "run", conditions=write_rows(tmp_path / "rows.jsonl", [row] * 4), **settings
    )
    assert scores["dev_accuracy"] == 1
    export_pack("us", tmp_path / "pack", reasoner=tmp_path / "run")
    monkeypatch.setenv("PINCITE_HOME", str(tmp_path / "empty"))
    monkeypatch.setattr(urllib.request, "urlopen", None)
    verdicts = [
        Pincite.load(tmp_path / "pack").reason(f"The pool is {state}.", RULE).verdict for state in ("open", "shut")
    ]
    assert verdicts == ["supported", "contradicted"]


@pytest.mark.parametrize("kind", ["entailment", "reasoner"])
def test_a_killed_run_resumes_to_the_same_result(tmp_path, kind):
    if kind == "reasoner":
        rows = [{"rule": RULE, "facts": "The pool is shut." * n, "verdict": "contradicted"} for n in range(1, 5)]
        given = {"model": tiny_language_model(tmp_path / "base", "the pool is shut false", False), "batch_size": 2}
        given["problems"] = write_rows(tmp_path / "rows.jsonl", rows)
    else:
        rows = [{"condition": "The pool is open.", "met": ["The pool is open."], "not_met": ["The pool is shut."]}] * 4
        base = tiny_bert(tmp_path / "base", "the pool is open shut", ("neutral", "entailment", "contradiction"))
        given = {"model": base, "model_written": [], "conditions": write_rows(tmp_path / "rows.jsonl", rows)}
    given |= {"epochs": 4, "checkpoint_seconds": 0}
    train(kind, tmp_path / "whole", **given)
    with pytest.raises(Killed):
        train(kind, tmp_path / "broken", **given, progress=kill_at(2))
    train(kind, tmp_path / "broken", **given)
    assert same_files(tmp_path / "whole", tmp_path / "broken")
    assert f"# Pincite {kind} model" in (tmp_path / "whole/README.md").read_text("utf-8")
