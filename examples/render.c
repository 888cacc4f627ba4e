/* The smallest render: a torus and its shadow, written to torus.png. */
#include <gnomon/gnomon.h>

#include <stdio.h>

int main(void)
{
    gn_error error;
    gn_image image = {0};
    gn_context *context = gn_context_create(NULL, &error);
    gn_scene *scene = context ? gn_scene_create(context, &error) : NULL;
    bool ok = scene &&
              gn_scene_set(scene, "objects.0", "{shape: torus, rotate: [50, 0, 0]}", &error) &&
              gn_scene_set(scene, "ground", "true", &error) &&
              gn_render(context, scene, NULL, &image, &error) &&
              gn_image_write("torus.png", &image, 0, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    gn_image_free(&image);
    gn_scene_destroy(scene);
    gn_context_destroy(context);
    return ok ? 0 : 1;
}
