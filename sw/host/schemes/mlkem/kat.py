"""The digests of the known answers, as liboqs lists them."""

FIRST = {
    "ML-KEM-512": "c70041a761e01cd6426fa60e9fd6a4412c2be817386c8d0f3334898082512782",
    "ML-KEM-768": "5352539586b6c3df58be6158a6250aeff402bd73060b0a3de68850ac074c17c3",
    "ML-KEM-1024": "f580d851e5fb27e6876e5e203fa18be4cdbfd49e05d48fec3d3992c8f43a13e6",
}
"""Of the first case."""

ALL = {
    "ML-KEM-512": "74b470e797cbdbd589a31d387d36c72aad5033446ab5159bf4014c24652b1173",
    "ML-KEM-768": "e5d6911117c708d8342702db222f66bef5ac5b0314fb8bc36eb22a536c9b34fb",
    "ML-KEM-1024": "81d1ae0468f62154885b6f2a293c0eb48f9339645357a88bbbc186c57ab0ace0",
}
"""Of all 100 cases."""
