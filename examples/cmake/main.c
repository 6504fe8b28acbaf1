/* Embeds three shaders that were compiled with the program, and compiles a fourth while it runs. */
#include <shc.h>
#include <stdio.h>
#include <string.h>

#include "blur.h"
#include "grain.h"
#include "tonemap.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* An engine would call vkCreateShaderModule here. */
static bool load(const char *name, const uint32_t *words, size_t count) {
    shc_result *verdict = shc_validate(words, count, NULL);
    bool valid = shc_result_status(verdict) == SHC_OK;
    printf("%s, %zu words: %s\n", name, count, valid ? "valid" : shc_result_messages(verdict, SHC_FORMAT_SHORT));
    shc_result_free(verdict);
    return valid;
}

static bool load_fade(double level) {
    const char *source = "override LEVEL: f32; @fragment fn main() -> @location(0) vec4f { return vec4f(LEVEL); }";
    shc_options *options = shc_options_new();
    shc_options_set_override(options, "LEVEL", level);
    shc_result *result = shc_compile(source, strlen(source), options);
    fputs(shc_result_messages(result, SHC_FORMAT_HUMAN), stderr);
    bool ok = shc_result_status(result) == SHC_OK && load("fade", shc_result_words(result), shc_result_word_count(result));
    shc_result_free(result);
    shc_options_free(options);
    return ok;
}

int main(void) {
    bool ok = load("blur", blur_spv, COUNT(blur_spv)) && load("grain", grain_spv, COUNT(grain_spv)) &&
              load("tonemap", tonemap_spv, COUNT(tonemap_spv)) && load_fade(0.25);
    return ok ? 0 : 1;
}
