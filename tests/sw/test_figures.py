import pytest

from litepqc.sw.figures import tables

PAGE = "Before.\n\n<!-- table: a -->\n| old |\n| --- |\n\nAfter.\n\n| other |\n"


def test_a_table_replaces_only_the_one_under_its_mark():
    assert tables.fill(PAGE, {"a": "| new |\n"}) == PAGE.replace("| old |\n| --- |", "| new |")


def test_a_table_without_a_place_is_an_error():
    with pytest.raises(ValueError, match="no place for the table b"):
        tables.fill(PAGE, {"b": "| new |\n"})
