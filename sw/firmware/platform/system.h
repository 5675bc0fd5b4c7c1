/* LiteX's generated headers include a file of this name, but need nothing from it. */
