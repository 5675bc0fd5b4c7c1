import pytest

from litepqc.soc.toolchain import capacity


@pytest.mark.parametrize(
    ("free_kib", "limit", "count"), [(99, "max", 8), (5, "max", 5), (99, "3072", 3), (0, "max", 1)]
)
def test_processors_and_memory_both_bound_it(tmp_path, monkeypatch, free_kib, limit, count):
    files = {"_MEMINFO": f"MemFree: 1 kB\nMemAvailable:  {free_kib} kB", "_CONTAINER_LIMIT": limit}
    for name, text in files.items():
        (tmp_path / name).write_text(f"{text}\n")
        monkeypatch.setattr(capacity, name, tmp_path / name)
    monkeypatch.setattr(capacity.os, "sched_getaffinity", lambda _: range(8))
    assert capacity.at_once(1024) == count
