/* LiteX's code for a DDR3 reports each step. The firmware tells only the outcome. */
#pragma once

#define printf(...) ((void)0)
