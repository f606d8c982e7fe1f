"""A cloud model's shapes from Python, and the folder that `shipgen cloud` writes."""

import re
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..errors import ShipGenError
from ..forms.hulls import HullLike, as_hull
from ..jobs import Job, Progress, finish
from ..learn.gan import explore
from ..learn.gan.explore import SHARES, Draw, Sample
from ..learn.gan.model import cloud_model
from ..reconstruct.reading import Reading
from ..report.gallery import gallery
from ..report.page import page
from .folders import SERIAL, ResultFolder
from .geometry import export, write_cloud
from .surfaces import read_shape

FORMATS = ("stl", "obj", "step", "iges")
OURS = re.compile(rf"report\.html|(hull|body)-{SERIAL}\.(ply|{'|'.join(FORMATS)})")
_PICTURED = 16


def seeded(seed: int | None) -> int:
    return secrets.randbelow(10**6) if seed is None else seed


def sample_clouds(count: int = 16, *, model: Path | str | None = None, **draw: Any) -> list[Sample]:
    """The GAN's shapes. The keywords are `seed` and `length`."""
    how = Draw(count, **draw)
    return finish(explore.sampling(cloud_model(model), count, seeded(how.seed), how.length))


def blend_shapes(
    first: HullLike | Path | str,
    second: HullLike | Path | str,
    shares: Sequence[float] = SHARES,
    *,
    model: Path | str | None = None,
    **reading: Any,
) -> list[Sample]:
    """At each λ on the line through two shapes' latents. The keywords are those of `read_shape`."""
    loaded = cloud_model(model)
    how = vars(Reading(**reading).of(loaded.kind))
    ends = [
        read_shape(end, **how) if isinstance(end, Path | str) else as_hull(end)
        for end in (first, second)
    ]
    return list(map(finish(explore.path_between(loaded, ends)).at, shares))


def saving(
    samples: Sequence[Sample],
    captions: Sequence[str],
    folder: ResultFolder,
    kind: str,
    formats: Sequence[str],
) -> Job[None]:
    """Each one's cloud and meshes, and a page of pictures of the first."""
    if unknown := sorted(set(formats) - set(FORMATS)):
        raise ShipGenError(f"the format must be {' or '.join(FORMATS)}, not {unknown[0]}")
    with folder.new_files() as draft:
        for number, sample in enumerate(samples):
            yield Progress("Writing", number, len(samples))
            write_cloud(draft / f"{kind}-{number:03d}.ply", "ply", sample.cloud)
            for format in dict.fromkeys(formats):
                export(draft / f"{kind}-{number:03d}.{format}", sample.surface)
        shown = [sample.surface.mesh() for sample in samples[:_PICTURED]]
        text = page("ShipGen shapes", [gallery(shown, captions, kind == "hull")])
        (draft / "report.html").write_bytes(text.encode())
