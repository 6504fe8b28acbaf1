/* Writes a scene whose numbers count up from 1, in the order in which the shader reads them. */
#include <stdio.h>
#include <string.h>

#include "scene.h"

static int next = 1;

static void fill(float *values, int count) {
    for (int index = 0; index < count; index++) values[index] = (float)next++;
}

/* The bits of a whole number from 1 to 2047 as an f16. */
static uint16_t half(int number) {
    int exponent = 25;
    for (; number < 1024; number *= 2) exponent--;
    return (uint16_t)(exponent << 10 | (number - 1024));
}

static Light light(void) {
    Light made;
    memset(&made, 0, sizeof made);
    fill(made.position, 3);
    fill(&made.range, 1);
    for (int index = 0; index < 3; index++) made.tint[index] = half(next++);
    made.in = next++;
    return made;
}

int main(void) {
    static Scene scene;
    scene.count = (uint32_t)next++;
    for (int column = 0; column < 3; column++) fill(scene.normal[column], 3);
    for (int column = 0; column < 2; column++) fill(scene.turn[column], 2);
    for (int corner = 0; corner < 2; corner++) fill(scene.corners[corner], 3);
    scene.sun = light();
    for (int index = 0; index < 2; index++) scene.float_[index] = (uint32_t)next++;
    fwrite(&scene, SCENE_LIGHTS_OFFSET, 1, stdout);
    for (int index = 0; index < MAX_LIGHTS; index++) {
        Light each = light();
        fwrite(&each, SCENE_LIGHTS_STRIDE, 1, stdout);
    }
    return SCENE_SET == 1 && SCENE_BINDING == 2 && HUGE == INT64_MIN ? 0 : 1;
}
