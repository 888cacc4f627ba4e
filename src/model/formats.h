/* The readers. Each fills the loader from the file at loader->path. */
#pragma once

#include "model/loader.h"

/* `file` is followed by a NUL. */
bool read_obj(Loader *loader, Bytes file);
