"""Write a DeBERTa-v3 entailment model as an ONNX graph, straight from its weights and without torch.

An exported graph would not do. It recomputes the relative-position tables for every text, and quantising it in the
usual way ruins it: a few tokens have values hundreds of times the others', so one scale for the whole text rounds
the others to nothing. Here each token is scaled on its own, after a rotation that spreads out its largest values.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from scipy.linalg import hadamard

from pincite.common.progress import Progress
from pincite.packs.manifest import Precision

Weights = Callable[[str], np.ndarray]
"""From a weight's name in the published file to its values, in float32."""

_REQUIRED_CONFIG = {
    "model_type": "deberta-v2",
    "relative_attention": True,
    "share_att_key": True,
    "position_biased_input": False,
    "norm_rel_ebd": "layer_norm",
    "hidden_act": "gelu",
    "type_vocab_size": 0,
}
_CONTRIB = "com.microsoft"
# Seven-bit weights cannot saturate the 16-bit sums of a CPU without VNNI.
_LARGEST_WEIGHT = 63
_LARGEST_EMBEDDING = 127
_BLOCK = 16
_ROTATION = (hadamard(_BLOCK) / _BLOCK**0.5).astype(np.float32)
# The layers, as shares of the depth, whose attention best points at the sentences that settle a statement.
_TELLING_LAYERS = (0.62, 0.76)


def is_deberta_v3(config: Mapping[str, Any]) -> bool:
    """Whether a model's config.json describes exactly the architecture that `deberta_graph` writes."""
    return (
        all(config.get(name) == value for name, value in _REQUIRED_CONFIG.items())
        and sorted(config.get("pos_att_type", ())) == ["c2p", "p2c"]
        and config.get("position_buckets", 0) > 0
        and config.get("max_relative_positions", -1) < 1
        and not config.get("conv_kernel_size")
        and config["hidden_size"] % _BLOCK == config["intermediate_size"] % _BLOCK == 0
    )


def deberta_graph(
    config: Mapping[str, Any], weights: Weights, precision: Precision, progress: Progress
) -> onnx.ModelProto:
    """A graph from one unpadded text's `input_ids` to its `logits` and each token's `attention` to each other."""
    return _Builder(config, weights, precision).model(progress)


class _Builder:
    """Each method adds nodes, and returns the name of their result. Hidden states are (tokens, width)."""

    def __init__(self, config: Mapping[str, Any], weights: Weights, precision: Precision) -> None:
        self._config = config
        self._weights = weights
        self._quantised = precision == "int8"
        self._width: int = config["hidden_size"]
        self._heads: int = config["num_attention_heads"]
        self._head_width = self._width // self._heads
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid(_CONTRIB, 1)]
        self._model = helper.make_model(helper.make_graph([], "deberta", [], []), opset_imports=opsets, ir_version=9)
        self._graph = self._model.graph

    def model(self, progress: Progress) -> onnx.ModelProto:
        ids = self._node("Squeeze", "input_ids", [0])
        hidden = self._embeddings(ids)
        positions = self._relative_positions(ids)
        depth = self._config["num_hidden_layers"]
        attentions = []
        for layer in range(depth):
            progress("Setting up the reader", layer, depth)
            prefix = f"deberta.encoder.layer.{layer}"
            context, attention = self._self_attention(hidden, positions, f"{prefix}.attention.self")
            attentions.append(attention)
            if layer == depth - 1:  # the classifier reads only the first token
                context = self._node("Slice", context, [0], [1])
                hidden = self._node("Slice", hidden, [0], [1])
            hidden = self._residual(hidden, context, f"{prefix}.attention.output")
            widened = self._node("Gelu", self._dense(hidden, f"{prefix}.intermediate.dense"), domain=_CONTRIB)
            hidden = self._residual(hidden, widened, f"{prefix}.output")
        pooled = self._node("Gelu", self._dense(hidden, "pooler.dense", exact=True), domain=_CONTRIB)
        first, last = (int(share * depth) for share in _TELLING_LAYERS)
        telling = self._node("Sum", *attentions[first : last + 1])

        self._graph.input.append(helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"]))
        self._output("logits", self._dense(pooled, "classifier", exact=True))
        self._output("attention", self._node("ReduceSum", telling, [0], keepdims=0))
        return self._model

    def _embeddings(self, ids: str) -> str:
        table = self._weights("deberta.embeddings.word_embeddings.weight")
        if self._quantised:
            steps, scales = _in_steps(table, _LARGEST_EMBEDDING)
            rows = self._node("Cast", self._node("Gather", steps, ids), to=TensorProto.FLOAT)
            vectors = self._node("Mul", rows, self._node("Gather", scales, ids))
        else:
            vectors = self._node("Gather", table, ids)
        return self._layer_norm(vectors, "deberta.embeddings.LayerNorm")

    def _relative_positions(self, ids: str) -> tuple[str, str, str]:
        """The range of the position table that this text needs, and each pair of tokens' row within that range."""
        buckets = self._config["position_buckets"]
        farthest = self._config["max_position_embeddings"] - 1
        offsets = np.arange(-farthest, farthest + 1)
        # Near offsets have a row each. Far ones share rows, on a logarithmic scale.
        near = buckets // 2
        distances = np.maximum(np.abs(offsets), 1)
        logarithmic = np.ceil(np.log(distances / near) / np.log(farthest / near) * (near - 1)) + near
        bucketed = np.where(distances <= near, offsets, np.sign(offsets) * logarithmic)
        row_of_offset = (bucketed + buckets).clip(0, 2 * buckets - 1).astype(np.int64)

        places = self._node("Range", 0, self._node("Size", ids), 1)
        pair_offsets = self._node("Sub", self._node("Unsqueeze", places, [1]), places)
        rows = self._node("Gather", row_of_offset, self._node("Add", pair_offsets, farthest))
        start = self._node("Reshape", self._node("ReduceMin", rows), [1])
        end = self._node("Add", self._node("Reshape", self._node("ReduceMax", rows), [1]), [1])
        within = self._node("Cast", self._node("Sub", rows, start), to=TensorProto.INT32)
        return start, end, self._node("Expand", within, [self._heads, 1, 1])

    def _self_attention(self, hidden: str, positions: tuple[str, str, str], prefix: str) -> tuple[str, str]:
        """The attended values, and the attention itself."""
        names = [f"{prefix}.{part}_proj" for part in ("query", "key", "value")]
        weight = np.vstack([self._weights(f"{name}.weight") for name in names])
        bias = np.concatenate([self._weights(f"{name}.bias") for name in names])
        # All three scores have a query in them, so their common divisor is folded into it.
        divisor = (3 * self._head_width) ** 0.5
        weight[: self._width] /= divisor
        bias[: self._width] /= divisor
        by_head = [-1, 3, self._heads, self._head_width]

        projected = self._node("Reshape", self._linear(hidden, weight, bias), by_head)
        projected = self._node("Transpose", projected, perm=[1, 2, 0, 3])
        queries, keys, values = (self._node("Gather", projected, part) for part in range(3))
        keys = self._node("Transpose", keys, perm=[0, 2, 1])

        start, end, rows = positions
        table = (self._position_table() @ weight.T + bias).reshape(by_head)
        position_queries = self._node("Slice", table[:, 0].transpose(1, 0, 2), start, end, [1])
        position_keys = self._node("Slice", table[:, 1].transpose(1, 2, 0), start, end, [2])
        content_to_content = self._node("MatMul", queries, keys)
        content_to_position = self._node("GatherElements", self._node("MatMul", queries, position_keys), rows, axis=2)
        position_to_content = self._node("GatherElements", self._node("MatMul", position_queries, keys), rows, axis=1)
        scores = self._node("Add", self._node("Add", content_to_content, content_to_position), position_to_content)

        attention = self._node("Softmax", scores, axis=-1)
        context = self._node("Transpose", self._node("MatMul", attention, values), perm=[1, 0, 2])
        return self._node("Reshape", context, [-1, self._width]), attention

    def _position_table(self) -> np.ndarray:
        table = self._weights("deberta.encoder.rel_embeddings.weight")
        deviations = np.sqrt(table.var(1, keepdims=True) + self._config["layer_norm_eps"])
        normalised = (table - table.mean(1, keepdims=True)) / deviations
        gain = self._weights("deberta.encoder.LayerNorm.weight")
        return np.asarray(normalised * gain + self._weights("deberta.encoder.LayerNorm.bias"))

    def _residual(self, skipped: str, hidden: str, prefix: str) -> str:
        return self._layer_norm(
            self._node("Add", self._dense(hidden, f"{prefix}.dense"), skipped), f"{prefix}.LayerNorm"
        )

    def _layer_norm(self, hidden: str, prefix: str) -> str:
        gain = self._weights(f"{prefix}.weight")
        bias = self._weights(f"{prefix}.bias")
        return self._node("LayerNormalization", hidden, gain, bias, epsilon=self._config["layer_norm_eps"])

    def _dense(self, hidden: str, prefix: str, exact: bool = False) -> str:
        return self._linear(hidden, self._weights(f"{prefix}.weight"), self._weights(f"{prefix}.bias"), exact)

    def _linear(self, hidden: str, weight: np.ndarray, bias: np.ndarray, exact: bool = False) -> str:
        if exact or not self._quantised:
            return self._node("Add", self._node("MatMul", hidden, weight.T), bias)
        # The same rotation on both sides leaves their product as it was.
        rotated_weight = (weight.reshape(-1, _BLOCK) @ _ROTATION).reshape(weight.shape)
        steps, scales = _in_steps(rotated_weight, _LARGEST_WEIGHT)
        blocks = self._node("MatMul", self._node("Reshape", hidden, [-1, _BLOCK]), _ROTATION)
        rotated = self._node("Reshape", blocks, [-1, weight.shape[1]])
        token_scales = self._token_scales(rotated)
        levelled = self._node("Div", rotated, token_scales)
        product = self._node("DynamicQuantizeMatMul", levelled, steps.T, scales.ravel(), domain=_CONTRIB)
        return self._node("Add", self._node("Mul", product, token_scales), bias)

    def _token_scales(self, hidden: str) -> str:
        largest = self._node("ReduceMax", self._node("Abs", hidden), [1])
        return self._node("Add", largest, np.float32(1e-12))

    def _node(self, operator: str, *inputs: Any, domain: str = "", **attributes: Any) -> str:
        """An input that is not a name becomes a constant."""
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        output = f"{operator}_{len(self._graph.node)}"
        self._graph.node.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def _constant(self, values: Any) -> str:
        name = f"constant_{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(np.asarray(values), name))
        return name

    def _output(self, name: str, source: str) -> None:
        self._graph.node.append(helper.make_node("Identity", [source], [name]))
        self._graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))


def _in_steps(matrix: np.ndarray, largest: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row as small whole numbers, and the scale that restores it. The matrix is overwritten, to spare memory."""
    scales = np.maximum(matrix.max(1, keepdims=True), -matrix.min(1, keepdims=True)).clip(1e-12) / largest
    matrix /= scales
    return np.rint(matrix, out=matrix).astype(np.int8), scales
