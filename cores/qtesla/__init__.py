"""qTESLA, a lattice signature that is no standard, as of its code of November 2019."""
