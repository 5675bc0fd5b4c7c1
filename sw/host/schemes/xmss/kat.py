"""The known answers that xmss-reference's test/vectors.c prints."""

PUBLISHED = {
    "XMSS-SHA2_10_256": "7de72d192121f414d4bb 8b6cb278d50a3694ca38",
    "XMSSMT-SHA2_20/4_256": "9df4c75282451bf2bc53 fd4ff4c18801147b2804",
}
