/* Calls every function of the C API, with good and with bad arguments. */
#include <shc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) \
    if (!(condition)) fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)
#define SET(call) EXPECT((call) == SHC_OK)
#define TEXT(text) text, strlen(text)

static const char *const SOURCE =
    "override GAIN: f32;\n"
    "@group(0) @binding(1) var<storage, read_write> data: array<f32>;\n"
    "@compute @workgroup_size(4) fn main() { data[0] *= GAIN; }\n"
    "@compute @workgroup_size(4) fn other() {}\n";

static void expect_status(shc_result *result, shc_status status) {
    if (shc_result_status(result) != status) fputs(shc_result_messages(result, SHC_FORMAT_HUMAN), stderr);
    EXPECT(shc_result_status(result) == status);
    shc_result_free(result);
}

static void permutations(void) {
    shc_shader *shader;
    expect_status(shc_check(TEXT(SOURCE), NULL, &shader), SHC_OK);
    expect_status(shc_shader_compile(shader, NULL), SHC_REJECTED);

    shc_options *base = shc_options_new();
    SET(shc_options_set_entry(base, "main"));
    SET(shc_options_set_target(base, SHC_TARGET_VULKAN_1_3));
    SET(shc_options_set_switch(base, SHC_SWITCH_REFLECT, true));
    SET(shc_options_remap_binding(base, 0, 1, 2, 7));
    SET(shc_options_add_feature(base, SHC_FEATURE_INTEGER_DOT_PRODUCT));
    SET(shc_options_add_lowering(base, SHC_LOWERING_SIGN));
    shc_options *options = shc_options_clone(base);
    shc_options_free(base);
    SET(shc_options_set_override(options, "GAIN", 2.5));

    shc_result *once = shc_compile(TEXT(SOURCE), options), *again = shc_shader_compile(shader, options);
    shc_shader_free(shader);
    const uint32_t *words = shc_result_words(once);
    size_t count = shc_result_word_count(once);
    EXPECT(count > 5 && words[0] == 0x07230203 && words[1] == 0x00010600);
    EXPECT(count == shc_result_word_count(again) && !memcmp(words, shc_result_words(again), 4 * count));
    EXPECT(!*shc_result_messages(once, SHC_FORMAT_HUMAN));
    const char *json = shc_result_reflection_json(once);
    EXPECT(strstr(json, "\"binding\": 7") && strstr(json, "\"value\": 2.5") && !strstr(json, "other"));

    expect_status(shc_validate(words, count, options), SHC_OK);
    expect_status(shc_validate(words, count - 1, options), SHC_REJECTED);
    expect_status(shc_validate(words, count, NULL), SHC_REJECTED); /* SPIR-V 1.6 is too new for Vulkan 1.1 */
    shc_result_free(once);
    shc_result_free(again);
    shc_options_free(options);
}

static void diagnostics(void) {
    shc_options *options = shc_options_new();
    SET(shc_options_set_source_name(options, "sky.wgsl"));
    shc_result *result = shc_compile(TEXT("const a = 1;\nconst b = c;"), options);
    const shc_diagnostic *error = shc_result_diagnostic(result, 0);
    EXPECT(shc_result_status(result) == SHC_REJECTED && shc_result_diagnostic_count(result) == 1);
    EXPECT(error->severity == SHC_SEVERITY_ERROR && error->line == 2 && error->column == 11);
    EXPECT(!strcmp(error->code, "unknown-name") && !strcmp(error->file, "sky.wgsl") && strstr(error->message, "`c`"));
    EXPECT(strstr(shc_result_messages(result, SHC_FORMAT_SHORT), "sky.wgsl:2:11: error"));
    EXPECT(*shc_result_messages(result, SHC_FORMAT_JSON) == '{' && !shc_result_messages(result, 99));
    EXPECT(!shc_result_words(result) && !shc_result_diagnostic(result, 1) && !shc_result_reflection_json(result));
    shc_result_free(result);

    result = shc_compile(TEXT("const gain = 1;\nconst b = gian;"), options);
    error = shc_result_diagnostic(result, 0);
    EXPECT(error->end_line == 2 && error->end_column == 15 && strstr(error->help, "`gain`") && !error->label_count);
    shc_result_free(result);
    result = shc_compile(TEXT("const gain = 1;\nconst gain = 2;"), options);
    error = shc_result_diagnostic(result, 0);
    const shc_label *first = error->labels;
    EXPECT(error->label_count == 1 && first->line == 1 && first->column == 7 && first->end_column == 11);
    EXPECT(!strcmp(first->file, "sky.wgsl") && *first->message && !error->help);
    shc_result_free(result);
    result = shc_compile(TEXT("const a = sin(true);"), options);
    error = shc_result_diagnostic(result, 0);
    EXPECT(error->note_count > 0 && strstr(error->notes[0], "sin("));
    shc_result_free(result);

    const char *divergent = "@fragment fn main(@location(0) x: f32) { if x > 0 { _ = dpdx(x); } }";
    SET(shc_options_set_diagnostic(options, "derivative_uniformity", SHC_SEVERITY_WARNING));
    result = shc_compile(TEXT(divergent), options);
    EXPECT(shc_result_status(result) == SHC_OK && shc_result_diagnostic(result, 0)->severity == SHC_SEVERITY_WARNING);
    shc_result_free(result);
    shc_options_free(options);
}

static void binding_counts(void) {
    const char *sheets = "enable wgpu_binding_array; @group(1) @binding(2) var s: binding_array<texture_2d<f32>>;"
                         "@fragment fn main(@location(0) @interpolate(flat) i: u32) -> @location(0) vec4f {"
                         "    return textureLoad(s[i], vec2u(), 0); }";
    shc_options *one = shc_options_new(), *all = shc_options_new();
    EXPECT(shc_options_set_binding_count(one, 1, 2, 0) == SHC_UNUSABLE);
    expect_status(shc_compile(TEXT(sheets), one), SHC_REJECTED);
    SET(shc_options_set_binding_count(one, 1, 2, 64));
    SET(shc_options_set_default_binding_count(all, SHC_BINDING_COUNT_UNCHECKED));
    shc_result *clamped = shc_compile(TEXT(sheets), one), *trusted = shc_compile(TEXT(sheets), all);
    EXPECT(shc_result_words(trusted) && shc_result_word_count(trusted) < shc_result_word_count(clamped));
    shc_result_free(clamped);
    shc_result_free(trusted);
    shc_options_free(one);
    shc_options_free(all);
}

static bool holds(const shc_result *result, uint64_t value) {
    const uint32_t *words = shc_result_words(result);
    for (size_t at = 1; at < shc_result_word_count(result); at++)
        if (words[at - 1] == (uint32_t)value && words[at] == value >> 32) return true;
    return false;
}

static void dialect(void) {
    const char *wide = "override A: i64; override B: u64; struct Out { a: i64, b: u64 }"
                       "@group(0) @binding(0) var<storage, read_write> o: Out;"
                       "@compute @workgroup_size(1) fn main() { o.a = A; o.b = B; }";
    shc_options *options = shc_options_new();
    SET(shc_options_set_override_i64(options, "A", INT64_MIN + 1));
    SET(shc_options_set_override_u64(options, "B", UINT64_MAX - 2));
    expect_status(shc_compile(TEXT(wide), options), SHC_REJECTED);
    SET(shc_options_set_dialect(options, SHC_DIALECT_WGPU));
    shc_result *result = shc_compile(TEXT(wide), options);
    EXPECT(holds(result, (uint64_t)(INT64_MIN + 1)) && holds(result, UINT64_MAX - 2));
    shc_result_free(result);
    shc_options_free(options);
}

static bool resolve(void *calls, const char *module, shc_source *source) {
    ++*(int *)calls;
    if (strcmp(module, "package::tuning")) return false;
    source->text = "@if(FAST) const STEPS = constants::STEPS; const_assert STEPS == 3 && constants::SCALE == 0.5;";
    source->length = strlen(source->text);
    return true;
}

static void imports(void) {
    int calls = 0;
    shc_options *options = shc_options_new();
    SET(shc_options_add_resolver(options, resolve, &calls));
    SET(shc_options_define_flag(options, "FAST", true));
    SET(shc_options_define_int(options, "STEPS", 3));
    SET(shc_options_define_float(options, "SCALE", 0.5));
    expect_status(shc_check_module("package::tuning", options, NULL), SHC_OK);
    EXPECT(calls > 0);
    expect_status(shc_check_file("main.wesl", options, NULL), SHC_REJECTED);

    SET(shc_options_add_package(options, "extra", "extra"));
    shc_result *result = shc_compile_file("main.wesl", options);
    EXPECT(shc_result_status(result) == SHC_OK && shc_result_dependency_count(result) == 2);
    EXPECT(!strcmp(shc_result_dependency(result, 1), "extra/size.wesl") && !shc_result_dependency(result, 2));
    shc_result_free(result);
    shc_options_free(options);
}

static void bad_arguments(void) {
    shc_options *options = shc_options_clone(NULL);
    EXPECT(shc_options_set_entry(options, NULL) == SHC_UNUSABLE && shc_options_set_entry(NULL, "a") == SHC_UNUSABLE);
    EXPECT(shc_options_set_entry(options, "\xff") == SHC_UNUSABLE);
    EXPECT(shc_options_set_switch(options, 99, true) == SHC_UNUSABLE);
    EXPECT(shc_options_add_resolver(options, NULL, NULL) == SHC_UNUSABLE);
    shc_shader *shader = (shc_shader *)options;
    expect_status(shc_check(NULL, 4, options, &shader), SHC_UNUSABLE);
    EXPECT(!shader);
    expect_status(shc_compile(TEXT("\xff"), options), SHC_UNUSABLE);
    expect_status(shc_compile("\0", 1, options), SHC_REJECTED);
    expect_status(shc_compile_file("absent.wgsl", options), SHC_UNUSABLE);
    expect_status(shc_shader_compile(NULL, options), SHC_UNUSABLE);
    expect_status(shc_validate(NULL, 0, options), SHC_REJECTED);
    EXPECT(shc_result_status(NULL) == SHC_UNUSABLE && !shc_result_words(NULL));
    shc_result_free(NULL);
    shc_shader_free(NULL);
    shc_options_free(options);
}

int main(void) {
    permutations();
    diagnostics();
    binding_counts();
    dialect();
    imports();
    bad_arguments();
    printf("all passed with shc %s\n", shc_version());
    return 0;
}
