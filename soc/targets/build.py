"""From a target to a project, and from that to the files that a user loads."""

import pickle
import re
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from litepqc.cores.errors import BuildError
from litepqc.soc.targets.job import DRAFTS, REGISTER_MAPS, Job, Project
from litepqc.soc.toolchain import bios, tools
from litepqc.soc.toolchain.cache import Announce
from litepqc.soc.toolchain.firmware import build_firmware

KERNEL = "litepqc.bin"


def check_folder(output: Path) -> None:
    """Refuses a path that LiteX's makefiles and scripts would misread, as they do not quote it."""
    if odd := re.search(r"[^\w/.+@-]", str(output.resolve())):
        raise BuildError(
            f"LiteX cannot build in {output.resolve()}, whose path has {odd[0]!r}: "
            "choose another --output"
        )


def generate(job: Job, progress: Announce) -> Project | None:
    """Returns None if the target only printed its help, which is then in the job's log."""
    environment = bios.environment(progress)
    progress("Generating the SoC, and compiling its BIOS")
    with TemporaryDirectory() as private:
        exchange = Path(private, "job")
        exchange.write_bytes(pickle.dumps(job))
        command = [sys.executable, "-P", "-m", "litepqc.soc.targets.generation", exchange]
        tools.run(job.target, command, environment=environment)
        outcome = pickle.loads(exchange.read_bytes())
    if isinstance(outcome, BuildError):
        raise BuildError(f"cannot build for {job.target}: {outcome}")
    if outcome is not None and outcome.has_firmware:
        firmware = build_firmware(job.folder / "software" / "include", progress, kernel=True)
        shutil.copyfile(firmware / "firmware.bin", job.folder / DRAFTS / KERNEL)
    return outcome


def publish(folder: Path, project: Project) -> None:
    """Puts the new firmware and register maps in place of those of any earlier bitstream."""
    (folder / KERNEL).unlink(missing_ok=True)
    for name in (*[KERNEL] * project.has_firmware, *REGISTER_MAPS.values()):
        (folder / DRAFTS / name).replace(folder / name)
