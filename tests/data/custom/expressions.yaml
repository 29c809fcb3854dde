# CEL rules on one value: those that hold, and those that are false or fail.
schema:
  type: object
  properties:
    s: {type: string, maxLength: 20}
    i: {type: integer}
    d: {type: number}
    unset: {type: string, maxLength: 9}
    nil: {type: string, maxLength: 9, nullable: true}
    port: {x-kubernetes-int-or-string: true, maxLength: 9}
    l: {type: array, maxItems: 9, items: {type: integer}}
    set: {type: array, maxItems: 9, x-kubernetes-list-type: set, items: {type: integer}}
    rows: {type: array, maxItems: 9, items: {type: object, properties: {a: {type: integer}}}}
    words: {type: array, maxItems: 9, items: {type: string, maxLength: 9}}
    m: {type: object, maxProperties: 9, additionalProperties: {type: integer}}
    at: {type: string, format: date-time}
    day: {type: string, format: date}
    wait: {type: string, format: duration}
    raw: {type: string, format: byte, maxLength: 9}
    a-b.c/d__e: {type: integer}
    namespace: {type: integer}
value:
  {s: héllo, i: 3, d: 2, nil: null, port: 80, l: [3, 1, 2], set: [2, 1], rows: [{}, {a: 1}], m: {a: 1, b: 2}, words: [a, b],
   at: '2030-01-31T23:30:00-01:00', day: '2030-02-01', wait: 2 days, raw: aGk=, a-b.c/d__e: 1, namespace: 2}
holds:
  # Values
  - self.d / 4.0 == 0.5 && self.i / 2 == 1 && self.i > 2.5 && self.d < 3 && 1u < self.i
  - '!has(self.unset) && !has(self.nil) && has(self.m.a) && !has(self.m.z)'
  - self.a__dash__b__dot__c__slash__d__underscores__e == 1 && self.?a__dash__b__dot__c__slash__d__underscores__e.hasValue()
  - self.__namespace__ == 2 && self.namespace == 2
  - type(self.port) == int && self.port != '80' && string(self.port) == '80' && self.port in [80]
  - type(self.at) == google.protobuf.Timestamp && type(self.l) == list && type(self.d) == double
  - self.set == [1, 2] && [2, 1] == self.set && self.set + [1, 3] == [3, 2, 1] && self.set[0] == 2
  - self.set.map(x, x) == [2, 1] && self.set.max() == 2 && 1 in self.set && size(self.set) == 2
  - self.at > self.day && self.at - self.day == duration('30m') && self.wait == duration('48h')
  - self.at.getHours('UTC') == 0 && self.at.getHours('Europe/Paris') == 1 && self.day.getFullYear() == 2030
  - self.at.getHours() == 0 && self.at.getDate() == 1
  - self.wait.getMinutes() == 2880 && duration('1.5h') == duration('90m') && duration('1µs') > duration('0')
  - string(duration('90m')) == '5400s' && string(self.day) == '2030-02-01T00:00:00Z'
  - self.raw == b'hi' && size(self.raw) == 2 && string(self.raw) == 'hi'
  - int('-12') == -12 && double('1.5') == 1.5 && int(2.9) == 2 && bool('true') && string(true) == 'true'
  - string(1.5) == '1.5' && string(self.d) == '2' && uint(3) == 3u && dyn(1) == 1.0 && -7 % 3 == -1
  # Errors that something else outweighs
  - self.unset == 'a' || true
  - "!(self.unset == 'a' && false)"
  - self.rows.exists(r, r.a == 1) && !self.rows.all(r, r.a == 2)
  # Optionals
  - self.?unset.orValue('z') == 'z' && self.?s.orValue(self.unset) == 'héllo' && self.m[?'z'].or(self.m[?'a']).value() == 1
  - self.?i.optMap(x, x + 1).value() == 4 && !self.?unset.optMap(x, size(x)).hasValue()
  - self.?m.optFlatMap(m, m[?'a']).hasValue() && !self.?unset.optFlatMap(x, optional.of(x)).hasValue()
  - "[?self.?unset, ?self.?s].size() == 1 && {?'a': self.?unset}.size() == 0 && !optional.ofNonZeroValue('').hasValue()"
  - self.l.first().value() == 3 && self.l.last().value() == 2 && [optional.of(1), optional.none()].unwrapOpt() == [1]
  - self.rows[?5].?a.orValue(7) == 7 && self.rows[?1].a.hasValue() && has(self.?m.a)
  # Loops
  - self.l.exists_one(x, x > 2) && self.l.filter(x, x > 1) == [3, 2] && self.l.map(x, x > 1, x * 2) == [6, 4]
  - self.m.all(k, self.m[k] > 0) && self.m.all(k, v, self.m[k] == v) && self.l.exists(i, v, i == 1 && v == 1)
  - self.l.existsOne(i, v, v == 2) && self.l.all(i, a, self.l.all(j, b, i == j || a != b))
  - self.l.transformList(i, v, i * v) == [0, 1, 4] && self.l.transformList(i, v, i > 0, v) == [1, 2]
  - "self.m.transformMap(k, v, v + 1) == {'a': 2, 'b': 3} && self.m.transformMap(k, v, v > 1, 0) == {'b': 0}"
  - "self.m.transformMapEntry(k, v, {v: k}) == {1: 'a', 2: 'b'}"
  - self.l.map(T, self.l.exists(A0, IT, IT == T)).all(x, x)
  # Lists and sets
  - self.l.sum() == 6 && self.l.min() == 1 && !self.l.isSorted() && [1, 1, 2].isSorted() && [1.5, 2.0].sum() == 3.5
  - self.l.filter(x, x > 9).sum() == 0 && [duration('1s'), duration('2s')].sum() == duration('3s')
  - self.l.indexOf(2) == 2 && [1, 1].lastIndexOf(1) == 1 && self.l.indexOf(9) == -1
  - sets.contains(self.l, [1, 1]) && sets.equivalent([1, 2, 2], self.set) && !sets.intersects(self.l, [9])
  # Text
  - size(self.s) == 5 && self.s.charAt(1) == 'é' && self.s.substring(2) == 'llo' && self.s.indexOf('l') == 2
  - self.s.upperAscii() == 'HéLLO' && ' a '.trim() == 'a' && 'a,b,c'.split(',', 2) == ['a', 'b,c'] && ''.split(',') == ['']
  - self.s.replace('l', 'L') == 'héLLo' && self.s.replace('l', '', 1) == 'hélo' && 'ab'.replace('', '-') == '-a-b-'
  - "self.words.join() == 'ab' && self.words.join('/') == 'a/b' && self.words.isSorted() && strings.quote('a') == '\"a\"'"
  - "'%s is %d, %.1f'.format([self.s, self.i, self.d]) == 'héllo is 3, 2.0' && '%s'.format([self.l]) == '[3, 1, 2]'"
  - "!self.s.matches('^\\\\w+$') && self.s.matches(r'^[\\w-é]+$') && matches('{', '^{$')"
  - self.s.find('l+') == 'll' && self.s.find('z') == '' && self.s.findAll('l') == ['l', 'l'] && self.s.findAll('l', 1) == ['l']
  # Quantities
  - quantity('1Gi') == quantity('1024Mi') && quantity('1G').isLessThan(quantity('1Gi')) && quantity('2').compareTo(quantity('1')) == 1
  - quantity('1k').add(1).sub(quantity('2')).asInteger() == 999 && sign(quantity('-1m')) == -1 && quantity('1.5').asApproximateFloat() == 1.5
  - quantity('1.5k').isInteger() && quantity('1Gi').isInteger() && quantity('1e3').isInteger() && !quantity('1500m').isInteger()
  - "!quantity('1000m').isInteger() && !quantity('1.5Gi').isInteger() && !quantity('1.0').isInteger()"
  - "!isQuantity('1GB') && !isQuantity('') && !isQuantity(' 1') && isQuantity('.5') && isQuantity('+1e-3')"
  # Addresses
  - isIP('::1') && !isIP('01.2.3.4') && !isIP('::ffff:1.2.3.4') && !isIP('fe80::1%a') && ip('::1').family() == 6
  - ip.isCanonical('2001:db8::a') && !ip.isCanonical('2001:DB8::a') && string(ip('0::1')) == '::1' && ip('0::1') == ip('::1')
  - ip('10.0.0.1').isGlobalUnicast() && !ip('255.255.255.255').isGlobalUnicast() && ip('127.0.0.2').isLoopback() && ip('::').isUnspecified()
  - ip('169.254.0.1').isLinkLocalUnicast() && ip('ff02::1').isLinkLocalMulticast() && !ip('224.0.1.1').isLinkLocalMulticast()
  - isCIDR('10.0.0.1/8') && !isCIDR('10.0.0.0/08') && !isCIDR('10.0.0.0/33') && !isCIDR('10.0.0.0')
  - cidr('10.0.0.1/8').masked() == cidr('10.0.0.0/8') && !(cidr('10.0.0.1/8') == cidr('10.0.0.0/8')) && cidr('10.0.0.1/8').ip() == ip('10.0.0.1')
  - cidr('10.0.0.1/8').containsIP('10.9.0.1') && !cidr('::/0').containsIP(ip('10.0.0.1')) && cidr('::/3').prefixLength() == 3
  - cidr('10.0.0.0/8').containsCIDR('10.1.0.0/16') && !cidr('10.0.0.0/16').containsCIDR(cidr('10.0.0.0/8')) && string(cidr('::/0')) == '::/0'
  - isURL('/a') && !isURL('a.example') && url('HTTPS://A.example:443/').getScheme() == 'https' && url('https://A.example:443').getHost() == 'A.example:443'
  - url('http://[::1]:8/').getHostname() == '::1' && url('http://[::1]:8/').getPort() == '8' && url('http://a').getPort() == ''
  - url('http://a/b c/é#d').getEscapedPath() == '/b%20c/%C3%A9' && url('http://a').getEscapedPath() == ''
  - "url('/?a=1&a=b+c&d#e').getQuery() == {'a': ['1', 'b c'], 'd': ['']}"
  # Versions and named formats
  - isSemver('1.2.3-rc.1+b') && !isSemver('v1.2.3') && !isSemver('1.2') && !isSemver('1.02.3') && isSemver('v1.02', true)
  - semver('1.10.0').isGreaterThan(semver('1.9.0')) && semver('1.0.0-rc.2').isLessThan(semver('1.0.0-rc.10')) && semver('1.0.0+a') == semver('1.0.0')
  - semver('1.2.3').major() == 1 && semver('1.2.3').minor() == 2 && semver('v1', true).patch() == 0
  - "!format.dns1123Label().validate('1a').hasValue() && format.dns1035Label().validate('1a').hasValue() && !format.dns1123LabelPrefix().validate('a-').hasValue()"
  - format.named('labelValue').value().validate('-').value().size() > 0 && !format.named('other').hasValue()
  - format.uuid().validate('a').hasValue() && format.datetime().validate('a').hasValue() && !format.qualifiedName().validate('a.b/C').hasValue()
  - format.uri().validate('a').hasValue() && !format.byte().validate('aGk=').hasValue() && !format.date().validate('2030-01-01').hasValue()
breaks:
  - self.unset == ''
  - self.nil == ''
  - self.m['z'] == 1
  - self.l[3] == 1
  - self.l == [1, 2, 3]
  - self.rows.all(r, r.a == 1)
  - self.rows.exists_one(r, r.a == 1)
  - self.rows.all(i, r, r.a == 1)
  - 1 / (self.i - 3) == 0
  - 9223372036854775807 + self.i > 0
  - self.port.startsWith('8')
  - self.port.matches('8')
  - self.port < 'a'
  - self.port + 'a' == '80a'
  - size(self.port) > 0
  - self.?unset.value() == ''
  - self.l.filter(x, x > 9).min() == 0
  - self.s.substring(9) == ''
  - int(self.s) == 0
  - duration(self.s) > duration('0s')
  - duration('1h ' + self.s) > duration('0s')
  - timestamp(self.s) < self.at
  - self.s.matches(self.s + '(')
  - quantity(self.s).isInteger()
  - quantity('1500m').asInteger() > 0
  - ip(self.s).family() == 4
  - cidr('::/0').containsIP(self.s)
  - url(self.s).getHost() == ''
  - semver(self.s).major() == 0
  - "self.m.transformMapEntry(k, v, {1: k}).size() > 0"
# These hold too, but 1.34 takes them only in a CRD that is already stored.
newer:
  - self.l.sort() == [1, 2, 3] && self.l.sortBy(x, -x) == [3, 2, 1] && self.l.reverse() == [2, 1, 3]
  - self.l.slice(1, 2) == [1] && [[1], [2]].flatten() == [1, 2] && [1, 1].distinct() == [1] && lists.range(2) == [0, 1]
