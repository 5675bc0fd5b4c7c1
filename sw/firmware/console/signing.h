/* The commands that only an engine for signatures has. */
#pragma once

void sign(const char *message);
void verify(const char *message);
void next_index(const char *wanted);
