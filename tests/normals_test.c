/* The kernels that smooth normals, against the rule spelled out one corner at a time. */
#include "support/testing.h"

#include "core/mesh/normals.h"

enum { POSITIONS = 3000, FACES = 5000, LARGEST_FAN = 256 };

static const Corner *corner_at(const Geometry *geometry, int place)
{
    return &geometry->faces.items[place / 3].corners[place % 3];
}

static Vec3 edge_from(const Geometry *geometry, int place, int step)
{
    const Vec3 *positions = geometry->positions.items;
    return vec_sub(positions[corner_at(geometry, place / 3 * 3 + (place + step) % 3)->position],
                   positions[corner_at(geometry, place)->position]);
}

static Vec3 face_normal(const Geometry *geometry, int place)
{
    return vec_cross(edge_from(geometry, place, 1), edge_from(geometry, place, 2));
}

static double angle_at(const Geometry *geometry, int place)
{
    Vec3 a = edge_from(geometry, place, 1), b = edge_from(geometry, place, 2);
    double lengths = sqrt(vec_dot(a, a) * vec_dot(b, b)), cosine = vec_dot(a, b) / lengths;
    double angle = sqrt(fabs(1 - fabs(cosine))) * (1.5708 - 0.1701 * fabs(cosine));
    return lengths == 0 ? 0 : cosine < 0 ? PI - angle : angle;
}

static bool are_smooth(const Geometry *geometry, int a, int b, double crease)
{
    int group = MIN(corner_at(geometry, a)->normal, NO_NORMAL);
    return group == MIN(corner_at(geometry, b)->normal, NO_NORMAL) && group != FLAT &&
           (group != NO_NORMAL ||
            vec_dot(vec_unit(face_normal(geometry, a)), vec_unit(face_normal(geometry, b))) >=
                cos_degrees(crease));
}

static PackedNormal packed(Vec3 normal)
{
    normal = vec_scale(vec_unit(normal), 511);
    return ((int)(normal.x + 1024.5) & 1023) | ((int)(normal.y + 1024.5) & 1023) << 10 |
           ((int)(normal.z + 1024.5) & 1023) << 20;
}

static Vec3 unpacked(PackedNormal normal)
{
    return (Vec3){((normal & 1023) ^ 512) - 512, ((normal >> 10 & 1023) ^ 512) - 512,
                  ((normal >> 20 & 1023) ^ 512) - 512};
}

static PackedNormal smooth_position(const Geometry *geometry, int position, double crease,
                                    PackedNormal *normals)
{
    static int all[3 * FACES], bare[3 * FACES];
    int count = 0, bare_count = 0;
    for (int place = 0; place < 3 * FACES; place++) {
        const Corner *corner = corner_at(geometry, place);
        if (corner->position != position)
            continue;
        all[count++] = place;
        normals[place] = corner->normal < 0 ? 0 : packed(geometry->normals.items[corner->normal]);
        if (!normals[place])
            bare[bare_count++] = place;
    }
    for (int i = 0; i < bare_count; i++) {
        Vec3 sum = {0};
        for (int k = i & -LARGEST_FAN; k < MIN((i & -LARGEST_FAN) + LARGEST_FAN, bare_count); k++)
            if (k == i || are_smooth(geometry, bare[i], bare[k], crease))
                sum = vec_add(
                    sum, vec_scale(face_normal(geometry, bare[k]), angle_at(geometry, bare[k])));
        normals[bare[i]] = packed(sum);
    }
    Vec3 sum = {0};
    for (int i = 0; i < count; i++)
        sum = vec_add(sum, unpacked(normals[all[i]]));
    return packed(sum);
}

/* With a hub of several fans, unused positions, empty faces, and a given normal of no length. */
static Geometry random_geometry(void)
{
    Geometry geometry = {0};
    for (int i = 0; i < POSITIONS; i++)
        assert_true(PUSH(geometry.positions,
                         (Vec3){random_below(9), random_between(0, 2), random_below(9)}));
    for (int i = 0; i < 21; i++)
        assert_true(PUSH(geometry.normals, vec_scale(geometry.positions.items[i], i)));
    for (int f = 0; f < FACES; f++) {
        const int kinds[] = {NO_NORMAL, NO_NORMAL,       NO_NORMAL,
                             FLAT,      SMOOTH_GROUP(1), SMOOTH_GROUP(2147482999),
                             0,         f % 21};
        Face face;
        for (int c = 0; c < 3; c++)
            face.corners[c] =
                (Corner){random_below(20) ? (f / 2 + random_below(6)) % POSITIONS : 77,
                         kinds[random_below(COUNT(kinds))]};
        assert_true(PUSH(geometry.faces, face));
    }
    return geometry;
}

TEST(every_instruction_set_follows_the_rule_to_the_bit)
{
    seed_random(21);
    Geometry geometry = random_geometry();
    static PackedNormal of_corners[3 * FACES], of_positions[POSITIONS];
    for (int crease = 0; crease <= 90; crease += 45) {
        for (int p = 0; p < POSITIONS; p++)
            of_positions[p] = smooth_position(&geometry, p, crease, of_corners);
        for (const char *const *name = usable_isas(); *name; name++) {
            int isa;
            Normals found;
            assert_ok(isa_choose(*name, &isa, &error));
            assert_true(find_normals(&test_memory, &geometry, crease, 2, isa, &found));
            assert_that(!memcmp(found.of_corners, of_corners, sizeof of_corners) &&
                            !memcmp(found.of_positions, of_positions, sizeof of_positions),
                        "%s differs at a crease of %d", *name, crease);
        }
    }
    geometry_free(&geometry);
}

RUN_TESTS(CASE(every_instruction_set_follows_the_rule_to_the_bit))
