"""From torch to ONNX: export a training run as a pack, and refuse one that does not match torch."""

from pincite_export.packs import export_pack

__all__ = ["export_pack"]
