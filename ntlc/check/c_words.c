/* The names that C, C++ and their usual headers have taken. */
#include "characters.h"
#include "checker.h"

#include <string.h>

static const char keywords[] =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await "
    "co_return co_yield compl concept const const_cast consteval constexpr constinit continue "
    "decltype default delete do double dynamic_cast else enum explicit export extern false float "
    "for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator "
    "or or_eq private protected public register reinterpret_cast requires restrict return short "
    "signed sizeof static static_assert static_cast struct switch template this thread_local throw "
    "true try typedef typeid typename typeof typeof_unqual union unsigned using virtual void "
    "volatile while xor xor_eq ";

static const char macros[] =
    "NULL EOF WEOF BUFSIZ TRUE FALSE NDEBUG DEBUG NAN INFINITY HUGE HUGE_VAL HUGE_VALF HUGE_VALL "
    "MAXFLOAT DOMAIN OVERFLOW UNDERFLOW EDOM ERANGE EILSEQ EINVAL ENOMEM CHAR_BIT DECIMAL_DIG "
    "EXIT_SUCCESS EXIT_FAILURE SEEK_SET SEEK_CUR SEEK_END CLOCKS_PER_SEC TIME_UTC MATH_ERRNO "
    "MATH_ERREXCEPT BIG_ENDIAN LITTLE_ENDIAN BYTE_ORDER M_E M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI "
    "M_2_SQRTPI M_LN2 M_LN10 M_LOG2E M_LOG10E M_SQRT2 M_SQRT1_2 assert errno offsetof complex "
    "imaginary noreturn stdin stdout stderr math_errhandling linux unix i386 WIN32 WIN64 WINNT "
    "near far pascal cdecl interface ";

/* Each may be followed by _MAX, _MIN and the like, or by a width and then those. */
static const char limit_stems[] =
    "CHAR SCHAR UCHAR SHRT USHRT INT UINT LONG ULONG LLONG ULLONG SIZE SSIZE PTRDIFF WCHAR WINT "
    "INTPTR UINTPTR INTMAX UINTMAX INT_LEAST UINT_LEAST INT_FAST UINT_FAST SIG_ATOMIC RAND PATH "
    "NAME FILENAME FOPEN TMP MB_LEN MB_CUR ";

/* Each may be followed by _t, or by a width and then _t. */
static const char type_stems[] =
    "int uint int_least uint_least int_fast uint_fast intptr uintptr intmax uintmax size ssize "
    "ptrdiff wchar wint char max_align nullptr float double div ldiv lldiv time clock fpos off "
    "mode pid uid gid id key dev timer locale ";

/* Each also has a form with `f` and one with `l`. */
static const char math_functions[] =
    "acos acosh asin asinh atan atan2 atanh cabs carg cbrt ceil conj copysign cos cosh drem erf "
    "erfc exp exp10 exp2 expm1 fabs fdim finite floor fma fmax fmin fmod frexp gamma hypot ilogb "
    "isinf isnan j0 j1 jn ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround modf "
    "nan nearbyint nextafter nexttoward pow remainder remquo rint round scalb scalbln scalbn "
    "significand sin sincos sinh sqrt tan tanh tgamma trunc y0 y1 yn ";

static const char library_names[] =
    "FILE abort abs aligned_alloc alloca asctime at_quick_exit atexit atof atoi atol atoll bcmp "
    "bcopy bsearch bzero calloc clearerr clock close ctime difftime div exit fclose feof ferror "
    "fflush ffs fgetc fgetpos fgets fopen fork fpclassify fprintf fputc fputs fread free freopen "
    "fscanf fseek fsetpos ftell fwrite getc getchar getenv getline gets gmtime index isalnum "
    "isalpha isascii isblank iscntrl isdigit isfinite isgraph isgreater isgreaterequal isless "
    "islessequal islessgreater islower isnormal isprint ispunct isspace isunordered isupper "
    "isxdigit labs ldiv llabs lldiv localtime longjmp malloc memchr memcmp memcpy memmove memset "
    "mktime open perror printf putc putchar puts qsort quick_exit raise rand random read realloc "
    "remove rename rewind rindex scanf select setbuf setjmp setlocale setvbuf signal signbit "
    "signgam snprintf sprintf srand sscanf std stpcpy strcasecmp strcat strchr strcmp strcoll "
    "strcpy "
    "strcspn strdup strerror strftime strlen strncasecmp strncat strncmp strncpy strndup strnlen "
    "strpbrk strrchr strspn strstr strtod strtof strtok strtol strtold strtoll strtoul strtoull "
    "strxfrm system time tmpfile tmpnam toascii tolower toupper ungetc va_arg va_copy va_end "
    "va_list va_start vfprintf vprintf vsnprintf vsprintf write ";

/* The parameters of the generated function that calls a native handler. */
static const char generated_names[] = "main context entity self message ";

/* Whether `name` is one of `stems`, then up to `digit_limit` digits, then `suffix`. */
static bool is_derived(const char *name, const char *stems, size_t digit_limit, const char *suffix)
{
    char stem[16];
    size_t length = strlen(name);
    if (length <= strlen(suffix) || strcmp(name + length - strlen(suffix), suffix) != 0) {
        return false;
    }
    length -= strlen(suffix);
    for (size_t i = 0; i < digit_limit && length > 1 && ascii_is_digit(name[length - 1]); i++) {
        length--;
    }
    if (length >= sizeof(stem)) {
        return false;
    }
    memcpy(stem, name, length);
    stem[length] = '\0';
    return is_among(stem, stems);
}

/* No listed name mixes cases, and most of a schema's do, so this spares them the search. */
static bool mixes_cases(const char *name)
{
    bool has_upper = false;
    bool has_lower = false;
    for (; *name && !(has_upper && has_lower); name++) {
        has_upper |= *name >= 'A' && *name <= 'Z';
        has_lower |= *name >= 'a' && *name <= 'z';
    }
    return has_upper && has_lower;
}

bool is_c_word(const char *name)
{
    if (starts_with(name, "FLT_") || starts_with(name, "DBL_") || starts_with(name, "LDBL_") ||
        starts_with(name, "FP_")) {
        return true;
    }
    return !mixes_cases(name) &&
           (is_among(name, keywords) || is_among(name, macros) ||
            is_derived(name, type_stems, 2, "_t") || is_derived(name, limit_stems, 2, "_MAX") ||
            is_derived(name, limit_stems, 2, "_MIN") ||
            is_derived(name, limit_stems, 2, "_WIDTH") || is_derived(name, limit_stems, 2, "_C"));
}

bool is_c_library_name(const char *name)
{
    return !mixes_cases(name) &&
           (is_among(name, library_names) || is_among(name, generated_names) ||
            is_among(name, math_functions) || is_derived(name, math_functions, 0, "f") ||
            is_derived(name, math_functions, 0, "l"));
}

bool has_runtime_prefix(const char *name)
{
    return starts_with(name, "ntl_") || starts_with(name, "NTL_") || starts_with(name, "ntlc_");
}

bool is_c_header_name(const char *stem)
{
    return is_among(stem,
                    "assert complex ctype errno features fenv float inttypes limits locale "
                    "math setjmp signal stdalign stdarg stdatomic stdbool stddef stdint stdio "
                    "stdlib string strings threads time wchar wctype ");
}
