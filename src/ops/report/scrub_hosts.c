#include "ops/report/scrub_hosts.h"

#include "util/mem.h"
#include "util/text.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"
#define SMALL_LETTERS "abcdefghijklmnopqrstuvwxyz"
#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define LETTERS SMALL_LETTERS CAPITALS
#define URL_ENDS TEXT_BLANKS "\"'`<>(),;"

enum { COUNTRY_CODE_LENGTH = 2, PORT_DIGITS_LEAST = 2, PORT_DIGITS_MOST = 5, LEAD_MAX = 32 };
enum { HASH_LENGTH_LEAST = 7, IPV4_PARTS = 4, IPV4_PART_DIGITS = 3 };

/* A run of the characters that a host's name may have, and what stands around it. */
struct word {
    const char *text;
    const char *lead; /* the text just before it, in lower case */
    const char *rest;
    bool is_in_message, is_in_network_line;
};

static const char *lead_of(const char *text, const char *at)
{
    const char *from = at - text > LEAD_MAX ? at - LEAD_MAX : text;
    return text_lower(mem_copy(from, (size_t)(at - from)));
}

/* Whether the last word of `lead`, which blanks, a colon or a quote may follow, ends in one of `words`. */
static bool follows(const char *lead, struct text_list words)
{
    size_t length = strlen(lead);
    while (length && strchr(" :='\"`[(<", lead[length - 1]))
        length--;
    const char *bare = mem_copy(lead, length);
    return LIST_ANY(word, words, text_ends(bare, word));
}

static bool is_file_name(const struct word *word, const struct host_clues *clues)
{
    struct text_list labels = text_split(text_lower(word->text), ".");
    const char *ending = list_last(labels);
    /* .so and .cl also belong to countries. */
    bool may_be_country =
        strlen(ending) == COUNTRY_CODE_LENGTH && labels.count > 2 && !text_starts(word->text, "lib");
    return (labels.count > 1 && list_has_text(clues->endings, ending) && !may_be_country) ||
           (text_ends(word->lead, "/") && !text_ends(word->lead, "//"));
}

static bool has_domain(const struct word *word)
{
    const char *dot = strrchr(word->text, '.');
    /* With empty brackets it is a call in a line of source. */
    return dot && strlen(dot) > 2 && text_made_of(dot + 1, LETTERS) && !text_starts(word->rest, "()");
}

/* Not a PCI id, nor a place in a source as in "kernel:12:5". */
static bool has_port(const struct word *word)
{
    size_t digits = *word->rest == ':' ? strspn(word->rest + 1, DIGITS) : 0;
    const char *next = word->rest + 1 + digits;
    return digits >= PORT_DIGITS_LEAST && digits <= PORT_DIGITS_MOST && !isalpha((unsigned char)*next) &&
           !(*next && strchr(":.", *next) && isdigit((unsigned char)next[1])) &&
           isalpha((unsigned char)*word->text);
}

/* Outside a driver's message, a plain word there is part of a product's name, as in "Server Edition". */
static bool is_introduced_as_host(const struct word *word)
{
    struct text_list leads = TEXTS("host", "hostname", "host name", "server", "peer", "resolve", "reach",
                                   "contact", "connect to", "connected to", "connecting to", "connection to");
    bool is_numbered = isalpha((unsigned char)*word->text) && strpbrk(word->text, DIGITS);
    /* A symbol's version also follows an @, as in memcpy@GLIBC_2.14. */
    return (text_ends(word->lead, "@") && !strchr(word->text, '_')) || text_ends(word->lead, "\\\\") ||
           ((word->is_in_message || is_numbered) && follows(word->lead, leads)) ||
           (is_numbered && follows(word->lead, TEXTS("node", "machine")));
}

static bool has_version(const char *text)
{
    return text_matches_any(text, TEXTS("*[0-9].[0-9]*"));
}

/* Symbols, versions, hashes and the machine's own devices: what a message is read for. */
static bool is_technical(const char *text, const struct host_clues *clues)
{
    bool is_symbol = strchr(text, '_') || text_matches_any(text, TEXTS("*[[:lower:]]*[[:upper:]]*"));
    bool is_hash = strlen(text) >= HASH_LENGTH_LEAST && text_made_of(text, HEX_DIGITS "-");
    return is_symbol || is_hash || has_version(text) || strspn(text, LETTERS "-") < 2 ||
           text_matches_any(text_lower(text), clues->technical) || strcasestr(clues->devices, text);
}

/* Nothing need mark a host in a driver's message. So where one is likely, a word goes unless it is known to
 * be something else: any word of a line about the network, and elsewhere those that are no English. */
static bool is_unexplained(const struct word *word, const struct host_clues *clues)
{
    bool is_numbered = strpbrk(word->text, DIGITS) && !strpbrk(word->text, CAPITALS);
    bool has_export = text_starts(word->rest, ":/") && !text_starts(word->rest, "://");
    return word->is_in_message && (word->is_in_network_line || is_numbered || has_export) &&
           !text_starts(word->rest, "://") && !text_matches_any(text_lower(word->text), clues->network) &&
           !is_technical(word->text, clues);
}

static bool is_host(const struct word *word, const struct host_clues *clues)
{
    return strpbrk(word->text, LETTERS) && !is_file_name(word, clues) &&
           (has_domain(word) || has_port(word) || is_introduced_as_host(word) || is_unexplained(word, clues));
}

/* A line with "symbol" is left out: ld.so also speaks of looking up and resolving. */
static bool is_about_network(const char *line, const struct host_clues *clues)
{
    return LIST_ANY(
        word, LIST_IF(!strcasestr(line, "symbol"), text_split(text_lower(line), TEXT_BLANKS "()[]:;,.'\"_=")),
        text_matches_any(word, clues->network));
}

/* All that follows the scheme, since a password or a project's name may be part of it. */
static struct text_list urls_in(const char *text, const struct host_clues *clues)
{
    struct text_list urls = {0};
    while ((text = text_after(text, "://"))) {
        char *url = text_before(text, URL_ENDS);
        for (size_t length = strlen(url); length && strchr(".:", url[length - 1]);)
            url[--length] = '\0';
        if (*url != '/' && !strstr(clues->shipped, url)) {
            const char *authority = text_before(url, "/");
            list_extend(&urls, TEXTS(url, text_before(text_or(text_after(authority, "@"), authority), ":[")));
        }
    }
    return urls;
}

static struct text_list hosts_in_line(const char *line, bool is_message, const struct host_clues *clues)
{
    struct text_list hosts = {0};
    bool is_network_line = is_message && is_about_network(line, clues);
    for (const char *at = line; *(at += strcspn(at, LETTERS DIGITS));) {
        size_t length = strspn(at, LETTERS DIGITS "._-");
        while (!isalnum((unsigned char)at[length - 1]))
            length--;
        struct word word = {mem_copy(at, length), lead_of(line, at), at + length, is_message,
                            is_network_line};
        if (is_host(&word, clues))
            list_add_new_text(&hosts, word.text);
        at = word.rest;
    }
    return hosts;
}

struct text_list hosts_named_in(const char *text, bool is_message, const struct host_clues *clues)
{
    struct text_list hosts = urls_in(text, clues);
    FOR_EACH (line, text_lines(text))
        list_extend(&hosts, hosts_in_line(line, is_message, clues));
    return hosts;
}

/* inet_pton refuses leading zeros, which some programs print. */
static bool is_ipv4(const char *text)
{
    struct text_list parts = text_split(text, ".");
    FOR_EACH (part, parts)
        if (!text_made_of(part, DIGITS) || strlen(part) > IPV4_PART_DIGITS ||
            strtol(part, NULL, 10) > UINT8_MAX)
            return false;
    return parts.count == IPV4_PARTS && text_equal(text_join(parts, "."), text);
}

static bool is_address(const char *text)
{
    struct in6_addr parsed;
    /* Without a digit it is more likely C++, as in "Dead::face". */
    return strpbrk(text, DIGITS) && (is_ipv4(text) || inet_pton(AF_INET6, text, &parsed) == 1);
}

/* The longest IP address that starts at `at` and is no part of a longer word or number, or NULL. */
static const char *address_at(const char *at)
{
    char *address = mem_copy(at, strnlen(at, INET6_ADDRSTRLEN));
    for (size_t length = strspn(address, HEX_DIGITS ":."); length; length--) {
        address[length] = '\0';
        bool goes_on = isalnum((unsigned char)at[length]) ||
                       (at[length] == '.' && isdigit((unsigned char)at[length + 1]));
        if (!goes_on && is_address(address))
            return address;
    }
    return NULL;
}

static bool is_version(const char *address, const char *lead, const struct host_clues *clues)
{
    return list_has_text(clues->versions, address) || follows(lead, TEXTS("version", ".so."));
}

struct text_list addresses_in(const char *text, const struct host_clues *clues)
{
    struct text_list addresses = {0}, everyones = TEXTS("127.0.0.1", "0.0.0.0", "::1");
    for (const char *at = text; *at; at++) {
        bool is_inside_word =
            at > text && (isalnum((unsigned char)at[-1]) ||
                          (at - 1 > text && at[-1] == '.' && isdigit((unsigned char)at[-2])));
        const char *address = is_inside_word || !strchr(HEX_DIGITS ":", *at) ? NULL : address_at(at);
        if (address && !list_has_text(everyones, address) && !is_version(address, lead_of(text, at), clues))
            list_add_new_text(&addresses, address);
        at += address ? strlen(address) - 1 : 0;
    }
    return addresses;
}
