"""Write where the encoder's weights lie in its file: `uv run tools/index_encoder.py FOLDER`.

The file is pinned by its checksum, so this is done once, and the game needs no library to read it.
"""

import json
from pathlib import Path

import click
import onnx

from patience_app.speech.encoder import INDEX, LAYERS
from patience_app.speech.shared_encoder import encoder_in

_USED = ("Conv", "MatMul", "Mul", "Add")


def index_of(file: Path) -> dict[str, list[list[object]]]:
    """The matrices have no names of their own, so each goes by the step that uses it."""
    content, graph = file.read_bytes(), onnx.load(file).graph
    tensors = {one.name: one for one in graph.initializer if one.data_type == onnx.TensorProto.FLOAT}
    unused = ("/layer_norm/", *(f"/layers.{layer}/" for layer in range(LAYERS, 6)))
    index: dict[str, list[list[object]]] = {}
    for node in graph.node:
        if node.name.endswith(_USED) and not node.name.startswith(unused):
            for tensor in (tensors[name] for name in node.input if name in tensors):
                if tensor.dims:  # The code has the plain numbers.
                    index.setdefault(node.name, []).append([content.index(tensor.raw_data), [*tensor.dims]])
    return index


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    lines = (f"{json.dumps(name)}: {json.dumps(at)}" for name, at in index_of(encoder_in(folder)).items())
    INDEX.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
