/* The man page, from the tables of commands, filters and keys. */
#pragma once

#include "base/writer.h"

void write_manual(Writer *page);
