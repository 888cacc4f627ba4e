/* The scene around a model that comes without one. */
#pragma once

#include "scene/bind.h"
#include "scene/scene.h"

/* Gives a scene whose one object is loaded anti-aliasing, a ground, and the model's own camera and
 * lights where they are of use. */
bool showcase_model(const Binder *binder, Scene *scene);
