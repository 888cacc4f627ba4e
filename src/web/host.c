#include "web/host.h"

#include "web/tracer.h"

Session session;

void begin_request(void)
{
    if (!session.renderer.kernels) {
        renderer_init(&session.renderer, &(gn_context_options){1, .shortcuts = true},
                      &session.error);
        session.renderer.open_tracer = cone_tracer_open;
        session.renderer.close_tracer = cone_tracer_close;
        session.renderer.shows_chosen_cascades = true;
    }
    arena_rewind(&session.request);
}

void *take_argument(size_t size)
{
    return arena_take(&session.request, size, 1);
}

const char *error_message(void)
{
    return session.error.message;
}

bool answer_written(Writer *writer)
{
    if (!writer_text(writer))
        return fail_memory(&session.error);
    answer_text(writer->bytes);
    return true;
}

void answer_image(const gn_image *image)
{
    answer_pixels(image->pixels, image->width, image->height, image->channels);
}
