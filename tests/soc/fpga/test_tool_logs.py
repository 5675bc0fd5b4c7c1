"""The lines are from real logs."""

from litepqc.soc.fpga.tool_logs import NextpnrLog, YosysLog


def after(log, text):
    with log.path.open("a") as file:
        file.write(text)
    log.catch_up()
    return log.left, log.share and round(log.share, 2)


def test_yosys_is_followed_by_its_passes(tmp_path):
    (tmp_path / "log").write_text("5.54. Executing JSON backend.\n")  # Of an earlier build.
    log = YosysLog(tmp_path / "log")
    assert after(log, "5. Executing SYNTH_LATTICE pass.\n") == ("reading the design", None)
    assert after(log, 12 * "5.1. Executing OPT_CLEAN pass\n" + "6.") == ("pass 12 of about 55", 0.2)
    assert after(log, "1. Executing MEMORY_LIBMAP pass\n")[0] == "pass 13 of about 55"
    assert after(log, "6.1.1. Executing OPT_EXPR pass\n")[0] == "pass 13 of about 55"
    assert after(log, 47 * "6.2. Executing CHECK pass\n") == ("pass 60 of about 60", 0.98)


def test_nextpnr_is_followed_by_its_overlap_and_its_arcs(tmp_path):
    log = NextpnrLog(tmp_path / "log")
    for line, *expected in [
        ("overlap: COMB=55.0%, FF=34.9%, RAM=39.3%", "overlap 55%, to fall to 10%", 0.5),
        ("    at iteration #2, type ALL: wirelen solved = 9", "spreading, round 2", None),
        ("  at iteration #15: temp = 0.000000, timing cost = 1369", "refining, round 15", None),
        ("Routing 73952 arcs.", "73,952 arcs left", 0),
        (
            "   47000 |   6605   40324 |  148   848 |   36005|   0.64  34.69|",
            "36,005 arcs left",
            0.51,
        ),
        ("Routing complete.", "writing the results", 1),
    ]:
        assert after(log, f"Info: {line}\n") == tuple(expected)
    assert (log.stage, log.router_steps) == ("Routing", 47000)
