/* Numbers and dates as text, where C libraries differ. Each function gives what glibc does on x86-64. */

#include "lprefix.h"

#include <ctype.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "lua.h"

#define FRACTION_DIGITS 13
#define DAY 86400

/* Processors make NaNs of either sign, and WebAssembly promises neither. This is x86's 0/0. */
double sconce_onenan(double number) {
  const uint64_t bits = UINT64_C(0xfff8) << 48;
  if (isnan(number))
    memcpy(&number, &bits, sizeof(number));
  return number;
}

/* A format of printf's, which Lua has checked. */
typedef struct Format {
  int left, zeros, point, width, precision;
  const char *plus;
  char conversion;
} Format;

static Format readformat(const char *text) {
  const size_t flags = strspn(++text, "-+ #0");
  char *rest;
  Format format;
  format.left = memchr(text, '-', flags) != NULL;
  format.zeros = memchr(text, '0', flags) != NULL && !format.left;
  format.point = memchr(text, '#', flags) != NULL;
  format.plus = memchr(text, '+', flags) ? "+" : memchr(text, ' ', flags) ? " " : "";
  format.width = (int)strtol(text + flags, &rest, 10);
  format.precision = *rest == '.' ? (int)strtol(rest + 1, &rest, 10) : -1;
  format.conversion = *rest;
  return format;
}

/* Writes a sign or "0x", and then the rest, at the format's width and in its letter case. */
static int pad(char *buffer, size_t size, Format format, const char *prefix, const char *rest) {
  const int room = format.width - (int)(strlen(prefix) + strlen(rest));
  const int zeros = room > 0 && format.zeros ? room : 0, spaces = room > 0 && !format.zeros ? room : 0;
  const int length = snprintf(buffer, size, "%*s%s%.*d%s%*s", format.left ? 0 : spaces, "", prefix, zeros, 0, rest,
                              format.left ? spaces : 0, "");
  for (; isupper(format.conversion) && *buffer != '\0'; buffer++)
    *buffer = (char)toupper(*buffer);
  return length;
}

static int formathex(char *buffer, size_t size, Format format, const char *sign, double number) {
  char prefix[4], fraction[128], rest[160];
  uint64_t bits, digits;
  int exponent, count = format.precision;
  memcpy(&bits, &number, sizeof(bits));
  exponent = (int)(bits >> 52 & 0x7ff);
  digits = (bits & ((UINT64_C(1) << 52) - 1)) | (uint64_t)(exponent != 0) << 52;
  exponent = number == 0 ? 0 : exponent == 0 ? -1022 : exponent - 1023;
  if (count < 0)
    for (count = FRACTION_DIGITS; count > 0 && (digits >> 4 * (FRACTION_DIGITS - count) & 15) == 0;)
      count--;
  else if (count < FRACTION_DIGITS) { /* a tie goes to the even digit */
    const int dropped = 4 * (FRACTION_DIGITS - count);
    digits += (UINT64_C(1) << (dropped - 1)) - 1 + (digits >> dropped & 1);
  }
  snprintf(prefix, sizeof(prefix), "%s0x", sign);
  snprintf(fraction, sizeof(fraction), "%014llx%099d", (unsigned long long)digits, 0);
  snprintf(rest, sizeof(rest), "%c%s%.*sp%+d", fraction[0], count > 0 || format.point ? "." : "", count, fraction + 1,
           exponent);
  return pad(buffer, size, format, prefix, rest);
}

int sconce_formatfloat(char *buffer, size_t size, const char *text, double number) {
  Format format;
  const char *sign;
  if (isfinite(number) && tolower(text[strlen(text) - 1]) != 'a')
    return snprintf(buffer, size, text, number);
  format = readformat(text);
  sign = isnan(number) || signbit(number) ? "-" : format.plus;
  if (isfinite(number))
    return formathex(buffer, size, format, sign, number);
  format.zeros = 0;
  return pad(buffer, size, format, sign, isnan(number) ? "nan" : "inf");
}

/* For a null pointer, Lua has made the format "%s" and the pointer a text. */
int sconce_formatpointer(char *buffer, size_t size, const char *text, const void *pointer) {
  const Format format = readformat(text);
  char digits[20];
  if (format.conversion == 's' || pointer == NULL)
    return pad(buffer, size, format, "", pointer == NULL ? "(nil)" : pointer);
  snprintf(digits, sizeof(digits), "%llx", (unsigned long long)(uintptr_t)pointer);
  return pad(buffer, size, format, "0x", digits);
}

static long long floordiv(long long a, int b) {
  return a / b - (a % b < 0);
}

static int floormod(long long a, int b) {
  return (int)(a % b + (a % b < 0 ? b : 0));
}

static int yearlength(long long year) {
  return 365 + (year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
}

/* Windows' own knows only the years from 1970 to 3000. */
struct tm *sconce_gmtime(const time_t *time, struct tm *date) {
  /* Years start in March here, so that the leap day comes last, and repeat after an era of 400. */
  const long long days = floordiv(*time, DAY), era = floordiv(days + 719468, 146097);
  const int second = floormod(*time, DAY), dayofera = floormod(days + 719468, 146097);
  const int yearofera = (dayofera - dayofera / 1460 + dayofera / 36524 - dayofera / 146096) / 365;
  const int day = dayofera - (yearofera * 365 + yearofera / 4 - yearofera / 100), month = (day * 5 + 2) / 153;
  const long long year = era * 400 + yearofera + (month >= 10);
  if (year - 1900 > INT_MAX || year - 1900 < INT_MIN)
    return NULL;
  memset(date, 0, sizeof(*date));
  date->tm_year = (int)(year - 1900);
  date->tm_mon = (month + 2) % 12;
  date->tm_mday = day - (month * 153 + 2) / 5 + 1;
  date->tm_yday = month >= 10 ? day - 306 : day + yearlength(year) - 306;
  date->tm_wday = floormod(days + 4, 7);
  date->tm_hour = second / 3600;
  date->tm_min = second / 60 % 60;
  date->tm_sec = second % 60;
  return date;
}

static const char *const WEEKDAYS[] = {"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};
static const char *const MONTHS[] = {"January", "February", "March",     "April",   "May",      "June",
                                     "July",    "August",   "September", "October", "November", "December"};

/* One conversion, such as "%F", in the C locale. dates.lua writes "%z", and passes "%Z" on only to ask the system. */
size_t sconce_strftime(char *buffer, size_t size, const char *conversion, const struct tm *date) {
  const long long year = date->tm_year + 1900LL;
  const int month = date->tm_mon + 1, day = date->tm_mday, hour = date->tm_hour, minute = date->tm_min;
  const int second = date->tm_sec, hour12 = (hour + 11) % 12 + 1, frommonday = (date->tm_wday + 6) % 7;
  const char *weekday = WEEKDAYS[date->tm_wday], *monthname = MONTHS[date->tm_mon], *half = hour < 12 ? "AM" : "PM";
  /* In ISO 8601 a week belongs to the year that has its Thursday. */
  const int thursday = date->tm_yday - frommonday + 3;
  const long long weekyear = year - (thursday < 0) + (thursday >= yearlength(year));
  const int week = (thursday < 0 ? thursday + yearlength(weekyear) : thursday % yearlength(year)) / 7 + 1;
#define WRITE(...) return (size_t)snprintf(buffer, size, __VA_ARGS__)
  switch (conversion[strlen(conversion) - 1]) {
    case 'a': WRITE("%.3s", weekday);
    case 'A': WRITE("%s", weekday);
    case 'b': case 'h': WRITE("%.3s", monthname);
    case 'B': WRITE("%s", monthname);
    case 'c': WRITE("%.3s %.3s %2d %02d:%02d:%02d %lld", weekday, monthname, day, hour, minute, second, year);
    case 'C': WRITE("%lld", floordiv(year, 100));
    case 'd': WRITE("%02d", day);
    case 'D': case 'x': WRITE("%02d/%02d/%02d", month, day, floormod(year, 100));
    case 'e': WRITE("%2d", day);
    case 'F': WRITE("%lld-%02d-%02d", year, month, day);
    case 'g': WRITE("%02d", floormod(weekyear, 100));
    case 'G': WRITE("%lld", weekyear);
    case 'H': WRITE("%02d", hour);
    case 'I': WRITE("%02d", hour12);
    case 'j': WRITE("%03d", date->tm_yday + 1);
    case 'm': WRITE("%02d", month);
    case 'M': WRITE("%02d", minute);
    case 'n': WRITE("\n");
    case 'p': WRITE("%s", half);
    case 'r': WRITE("%02d:%02d:%02d %s", hour12, minute, second, half);
    case 'R': WRITE("%02d:%02d", hour, minute);
    case 'S': WRITE("%02d", second);
    case 't': WRITE("\t");
    case 'T': case 'X': WRITE("%02d:%02d:%02d", hour, minute, second);
    case 'u': WRITE("%d", frommonday + 1);
    case 'U': WRITE("%02d", (date->tm_yday + 7 - date->tm_wday) / 7);
    case 'V': WRITE("%02d", week);
    case 'w': WRITE("%d", date->tm_wday);
    case 'W': WRITE("%02d", (date->tm_yday + 7 - frommonday) / 7);
    case 'y': WRITE("%02d", floormod(year, 100));
    case 'Y': WRITE("%lld", year);
    case '%': WRITE("%%");
    default: return strftime(buffer, size, "%Z", date);
  }
#undef WRITE
}
