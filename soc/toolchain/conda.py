"""Programs from conda-forge, for machines that lack them."""

import atexit
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from litepqc.cores.errors import BuildError


def install(prefix: Path, packages: Sequence[str], need: str, alias: Path | None = None) -> None:
    """Fills the folder `prefix`. `need` says in an error what was missing.

    Packages have the path of `prefix` written into their files, or else that of `alias`.
    """
    import asyncio

    import rattler

    async def fetch() -> None:
        machine = rattler.VirtualPackage.detect()
        downloads = prefix / "downloads"
        gateway = rattler.Gateway(cache_dir=downloads)
        records = await rattler.solve(["conda-forge"], packages, gateway, virtual_packages=machine)
        await rattler.install(
            records,
            prefix,
            cache_dir=downloads,
            show_progress=False,
            alternative_target_prefix=alias,
        )
        shutil.rmtree(downloads)

    try:
        asyncio.run(fetch())
    except KeyboardInterrupt:
        # Rattler's threads cannot be stopped, and print a panic each if Python exits before them.
        atexit.register(os.dup2, os.open(os.devnull, os.O_WRONLY), 2)
        raise
    except Exception as error:  # Rattler's errors have no common base.
        raise BuildError(f"{need}, and installing from conda-forge failed: {error}") from error
