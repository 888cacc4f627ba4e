#include "core/base/matrix.h"

Matrix matrix_scaling(Vec3 factors)
{
    return (Matrix){
        {{factors.x, 0, 0, 0}, {0, factors.y, 0, 0}, {0, 0, factors.z, 0}, {0, 0, 0, 1}}};
}

Matrix matrix_translation(Vec3 offset)
{
    return (Matrix){{{1, 0, 0, offset.x}, {0, 1, 0, offset.y}, {0, 0, 1, offset.z}, {0, 0, 0, 1}}};
}

static Matrix rotation_about(int axis, double degrees)
{
    Matrix turn = matrix_scaling((Vec3){1, 1, 1});
    if (degrees != 0) {
        int a = (axis + 1) % 3, b = (axis + 2) % 3;
        turn.m[a][a] = turn.m[b][b] = cos_degrees(degrees);
        turn.m[b][a] = sin_degrees(degrees);
        turn.m[a][b] = -turn.m[b][a];
    }
    return turn;
}

Matrix matrix_from_memory(const float numbers[16])
{
    Matrix matrix;
    for (int i = 0; i < 16; i++)
        matrix.m[i % 4][i / 4] = numbers[i];
    return matrix;
}

Matrix matrix_rotation(Vec3 degrees)
{
    if (degrees.x == 0 && degrees.y == 0 && degrees.z == 0)
        return matrix_scaling((Vec3){1, 1, 1});
    Matrix first_two = matrix_product(rotation_about(1, degrees.y), rotation_about(0, degrees.x));
    return matrix_product(rotation_about(2, degrees.z), first_two);
}

Matrix matrix_view(Vec3 eye, Vec3 forward, Vec3 up)
{
    forward = vec_unit(forward);
    const Vec3 ups[] = {vec_unit(up), {0, 0, -1}, {0, 1, 0}};
    Vec3 right = {0};
    for (int i = 0; i < COUNT(ups) && vec_length(right) < 1e-9; i++)
        right = vec_cross(forward, ups[i]);
    right = vec_unit(right);
    Vec3 down = vec_cross(forward, right);
    return (Matrix){{{right.x, right.y, right.z, -vec_dot(right, eye)},
                     {down.x, down.y, down.z, -vec_dot(down, eye)},
                     {forward.x, forward.y, forward.z, -vec_dot(forward, eye)},
                     {0, 0, 0, 1}}};
}

Matrix matrix_perspective(double half_width, double half_height, double near, double far)
{
    return (Matrix){{{1 / half_width, 0, 0, 0},
                     {0, 1 / half_height, 0, 0},
                     {0, 0, far / (far - near), -far * near / (far - near)},
                     {0, 0, 1, 0}}};
}

Matrix matrix_orthographic(double half_width, double half_height, double near, double far)
{
    Matrix box = matrix_scaling((Vec3){1 / half_width, 1 / half_height, 1 / (far - near)});
    box.m[2][3] = -near / (far - near);
    return box;
}

Matrix matrix_product(Matrix a, Matrix b)
{
    typedef double Pair __attribute__((vector_size(16), aligned(8), may_alias));
    Matrix product;
    const Pair(*rows)[2] = (const Pair(*)[2])b.m;
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) {
        const double *row = a.m[i / 2];
        ((Pair *)product.m)[i] = row[0] * rows[0][i % 2] + row[1] * rows[1][i % 2] +
                                 row[2] * rows[2][i % 2] + row[3] * rows[3][i % 2];
    }
    return product;
}

static inline double cofactor(const Matrix *a, int row, int column)
{
    Vec3 rest[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const double *r = a->m[i + (i >= row)];
        rest[i] = (Vec3){r[column <= 0], r[1 + (column <= 1)], r[2 + (column <= 2)]};
    }
    double minor = vec_dot(rest[0], vec_cross(rest[1], rest[2]));
    return (row + column) % 2 ? -minor : minor;
}

double matrix_determinant(const Matrix *a)
{
    double sum = 0;
#pragma GCC unroll 4
    for (int column = 0; column < 4; column++)
        sum += a->m[0][column] * cofactor(a, 0, column);
    return sum;
}

Matrix matrix_inverse(Matrix a)
{
    Matrix inverse;
    double determinant = matrix_determinant(&a);
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            inverse.m[column][row] = cofactor(&a, row, column) / determinant;
    return inverse;
}

Matrix matrix_transpose(Matrix a)
{
    Matrix transpose;
    for (int i = 0; i < 16; i++)
        transpose.m[i / 4][i % 4] = a.m[i % 4][i / 4];
    return transpose;
}

FloatMatrix matrix_rounded(Matrix a)
{
    FloatMatrix rounded;
#pragma GCC unroll 16
    for (int i = 0; i < 16; i++)
        rounded.m[i / 4][i % 4] = (float)a.m[i / 4][i % 4];
    return rounded;
}

Vec3 transform_point(const Matrix *a, Vec3 point)
{
    return (Vec3){vec_dot(matrix_row(a, 0), point) + a->m[0][3],
                  vec_dot(matrix_row(a, 1), point) + a->m[1][3],
                  vec_dot(matrix_row(a, 2), point) + a->m[2][3]};
}

static double spread_along(const double row[4], Vec3 size)
{
    return (fabs(row[0]) * size.x + fabs(row[1]) * size.y + fabs(row[2]) * size.z) / 2;
}

Box transform_box(const Matrix *a, Box box)
{
    Vec3 centre = transform_point(a, box_centre(box)), size = box_size(box);
    Vec3 half = {spread_along(a->m[0], size), spread_along(a->m[1], size),
                 spread_along(a->m[2], size)};
    return (Box){vec_sub(centre, half), vec_add(centre, half)};
}

Vec3 transform_normal(const Matrix *a, Vec3 normal)
{
    Vec3 x = matrix_row(a, 0), y = matrix_row(a, 1), z = matrix_row(a, 2);
    return (Vec3){vec_dot(vec_cross(y, z), normal), vec_dot(vec_cross(z, x), normal),
                  vec_dot(vec_cross(x, y), normal)};
}
