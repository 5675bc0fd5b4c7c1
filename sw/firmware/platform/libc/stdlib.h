/* LiteX's code for a DDR3 includes a file of this name, but needs nothing from it. */
