/* shc: a WGSL to SPIR-V compiler. Link with libshc_c.
 *
 * Strings are UTF-8. Those that come with a length need no terminator. shc copies what it keeps of its arguments.
 * What a result hands out lives as long as the result. Any object may be read by many threads at once; options must
 * not be changed while they are in use. Where options are taken as const, NULL means the defaults.
 *
 * A thread that checks, compiles or validates needs 2 MiB of free stack. That is more than a new thread gets on
 * Windows, on macOS or with musl, and more than most job systems give a fiber.
 */
#ifndef SHC_H
#define SHC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct shc_options shc_options;
typedef struct shc_shader shc_shader;
typedef struct shc_result shc_result;

/* The same numbers as the command line's exit codes. */
typedef uint32_t shc_status;
#define SHC_OK 0u
#define SHC_REJECTED 1u /* the input is invalid, or cannot be built as asked */
#define SHC_UNUSABLE 2u /* a bad argument, or an I/O error */
#define SHC_INTERNAL 3u /* a fault in shc itself */

typedef uint32_t shc_target;
#define SHC_TARGET_VULKAN_1_1 0u
#define SHC_TARGET_VULKAN_1_2 1u
#define SHC_TARGET_VULKAN_1_3 2u
#define SHC_TARGET_VULKAN_1_4 3u

typedef uint32_t shc_dialect;
#define SHC_DIALECT_WGSL 0u
#define SHC_DIALECT_WGPU 1u

typedef uint32_t shc_switch;
#define SHC_SWITCH_OPTIMIZE 0u          /* on by default */
#define SHC_SWITCH_VALIDATE 1u          /* on by default */
#define SHC_SWITCH_BOUNDS_CHECKS 2u     /* on by default */
#define SHC_SWITCH_WORKGROUP_ZEROING 3u /* on by default */
#define SHC_SWITCH_DIVISION_GUARDS 4u   /* on by default */
#define SHC_SWITCH_LOOP_BOUNDING 5u     /* on by default */
#define SHC_SWITCH_FLIP_Y 6u
#define SHC_SWITCH_DEBUG_INFO 7u
#define SHC_SWITCH_SPEC_CONSTANTS 8u
#define SHC_SWITCH_REFLECT 9u
#define SHC_SWITCH_WESL 10u
#define SHC_SWITCH_STRICT_FEATURES 11u
#define SHC_SWITCH_POINT_SIZE 12u       /* on by default */
#define SHC_SWITCH_DENY_WARNINGS 13u

typedef uint32_t shc_feature;
#define SHC_FEATURE_UNIFORM_BUFFER_STANDARD_LAYOUT 0u
#define SHC_FEATURE_SCALAR_BLOCK_LAYOUT 1u
#define SHC_FEATURE_INTEGER_DOT_PRODUCT 2u
#define SHC_FEATURE_INTEGER_FUNCTIONS2 3u
#define SHC_FEATURE_ZERO_INITIALIZE_WORKGROUP_MEMORY 4u
#define SHC_FEATURE_ROBUST_BUFFER_ACCESS2 5u
#define SHC_FEATURE_ROBUST_IMAGE_ACCESS2 6u

/* In place of a binding array's length: the caller promises that every index is in range. */
#define SHC_BINDING_COUNT_UNCHECKED 4294967295u

typedef uint32_t shc_lowering;
#define SHC_LOWERING_BITFIELD 0u
#define SHC_LOWERING_SIGN 1u

typedef uint32_t shc_severity;
#define SHC_SEVERITY_OFF 0u
#define SHC_SEVERITY_INFO 1u
#define SHC_SEVERITY_WARNING 2u
#define SHC_SEVERITY_ERROR 3u

typedef uint32_t shc_format;
#define SHC_FORMAT_HUMAN 0u
#define SHC_FORMAT_COLOR 1u
#define SHC_FORMAT_SHORT 2u
#define SHC_FORMAT_JSON 3u

/* A second place that explains a diagnostic. These come in arrays, so no release will add a member. */
typedef struct shc_label {
    const char *message;
    const char *file;
    uint32_t line, column, end_line, end_column; /* as in shc_diagnostic */
} shc_label;

/* Only shc makes these, and later releases may add members at the end. */
typedef struct shc_diagnostic {
    shc_severity severity;
    const char *code;
    const char *message;
    const char *file; /* NULL if it concerns no source */
    uint32_t line;    /* from 1, or 0 if it concerns no place */
    uint32_t column;  /* from 1, in Unicode scalar values */
    uint32_t end_line;
    uint32_t end_column; /* just past the last character */
    const char *help;    /* what would probably put it right, or NULL */
    const shc_label *labels;
    size_t label_count;
    const char *const *notes;
    size_t note_count;
} shc_diagnostic;

typedef struct shc_source {
    const char *name; /* for diagnostics; NULL means the module's path */
    const char *text;
    size_t length;
} shc_source;

/* Fills in `source` and returns true if it has the module, whose path is like "package::lighting::pbr". shc copies the
 * strings as soon as this returns. It is called on the thread that compiles, and must not throw or longjmp. */
typedef bool (*shc_resolver)(void *user, const char *module, shc_source *source);

/* Such as "0.1.0". */
const char *shc_version(void);

/* Options. A setter gives SHC_UNUSABLE, and changes nothing, for NULL, text that is not UTF-8 or an unknown number. */
shc_options *shc_options_new(void);
shc_options *shc_options_clone(const shc_options *options);
void shc_options_free(shc_options *options);
shc_status shc_options_set_switch(shc_options *options, shc_switch which, bool on);
shc_status shc_options_set_target(shc_options *options, shc_target target);
shc_status shc_options_set_dialect(shc_options *options, shc_dialect dialect);
shc_status shc_options_set_entry(shc_options *options, const char *name);
shc_status shc_options_set_override(shc_options *options, const char *name_or_id, double value);
/* Exact, which a double is not for every 64-bit integer. */
shc_status shc_options_set_override_i64(shc_options *options, const char *name_or_id, int64_t value);
shc_status shc_options_set_override_u64(shc_options *options, const char *name_or_id, uint64_t value);
shc_status shc_options_set_source_name(shc_options *options, const char *name);
shc_status shc_options_set_diagnostic(shc_options *options, const char *rule, shc_severity severity);
shc_status shc_options_add_feature(shc_options *options, shc_feature feature);
shc_status shc_options_add_lowering(shc_options *options, shc_lowering lowering);
shc_status shc_options_remap_binding(shc_options *options, uint32_t group, uint32_t binding, uint32_t to_set,
                                     uint32_t to_binding);
/* The length, at least 1, of the runtime-sized binding array declared there; and that of every other such array. */
shc_status shc_options_set_binding_count(shc_options *options, uint32_t group, uint32_t binding, uint32_t count);
shc_status shc_options_set_default_binding_count(shc_options *options, uint32_t count);
shc_status shc_options_define_flag(shc_options *options, const char *name, bool value);
shc_status shc_options_define_int(shc_options *options, const char *name, int64_t value);
shc_status shc_options_define_float(shc_options *options, const char *name, double value);
shc_status shc_options_add_package(shc_options *options, const char *name, const char *folder);
/* `user` must outlive the options and their clones. */
shc_status shc_options_add_resolver(shc_options *options, shc_resolver resolver, void *user);

/* Compiling. Each of these returns a result, never NULL, for the caller to free. */
shc_result *shc_compile(const char *text, size_t length, const shc_options *options);
shc_result *shc_compile_file(const char *path, const shc_options *options);

/* Checking once, to compile many times. Unless `shader` is NULL, it gets a shader to free, or NULL on failure. */
shc_result *shc_check(const char *text, size_t length, const shc_options *options, shc_shader **shader);
shc_result *shc_check_file(const char *path, const shc_options *options, shc_shader **shader);
shc_result *shc_check_module(const char *module, const shc_options *options, shc_shader **shader);
shc_result *shc_shader_compile(const shc_shader *shader, const shc_options *options);
void shc_shader_free(shc_shader *shader);

/* Validates SPIR-V from any producer, for the target and features of the options. */
shc_result *shc_validate(const uint32_t *words, size_t count, const shc_options *options);

/* Results. An accessor gives NULL or 0 where there is nothing to give. */
shc_status shc_result_status(const shc_result *result);
const uint32_t *shc_result_words(const shc_result *result);
size_t shc_result_word_count(const shc_result *result);
/* All errors and warnings as one text, which is empty if there are none. */
const char *shc_result_messages(const shc_result *result, shc_format format);
size_t shc_result_diagnostic_count(const shc_result *result);
const shc_diagnostic *shc_result_diagnostic(const shc_result *result, size_t index);
/* The files that were read, and after a failure those that were looked for. */
size_t shc_result_dependency_count(const shc_result *result);
const char *shc_result_dependency(const shc_result *result, size_t index);
/* Needs SHC_SWITCH_REFLECT. */
const char *shc_result_reflection_json(const shc_result *result);
void shc_result_free(shc_result *result);

#ifdef __cplusplus
}
#endif

#endif
