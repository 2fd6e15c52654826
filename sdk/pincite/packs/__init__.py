"""A trained model on disk: its manifest, its arrays and its ONNX encoder."""
