# For each format, the texts that the server takes and those that it refuses.
- schema: {type: string, format: uri}
  valid: ["/a", "a:b", "a:", "*", "http://a/ b", "http://a:/", "http://[::1]:8/", "/a?%zz", "//a",
    "http://u:p@h", "http:///", "http://é/", "http://a_b<>\"/", "http://%C3%A9/", "a:%zz",
    "http://a:1:2/", "http://u@v@h", "a:?b"]
  invalid: ["a", "", "http://a b/", "http://a:x/", "http://[::1/", "http://[zz]/", "http://%zz",
    "/%zz", "/a#%zz", "1a:b", "http://u p@h", "http://a|b", "http://a\\b", "/a\n", " /a",
    "http://a#b", "http://%41/", "http://[1.2.3.4]/", ":a", "?a"]
- schema: {type: string, format: email}
  valid: ["a@b", "A <a@b>", "<a@b>", "\"a b\"@c", "é@é", " a@b ", "a@b (x)", "a@[1.2.3.4]",
    "g: a@b;", "a+x@b_c!", "A. B <a@b>", "\"A, B\" <a@b>", "a@ b"]
  invalid: ["a", "a@", "@b", "a b@c", "a.@b", ".a@b", "a..b@c", "a@b..c", "a@b.", "a@[x]",
    "a@b,c@d", "a@b@c", "A <a@b> x", "", "a@.b", "\"\"@b", "(x) a@b", "A <a@b"]
- schema: {type: string, format: hostname}
  valid: ["a", "a.bc", "a-b", "a-", "A.BC", "é.fr", "a$b", "a+b.cd",
    "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "ab-c.de", "123",
    "a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.bc",
    "xn--a.bc"]
  invalid: ["a.b", "a.b1", "a.12", "1.2.3.4", "a-b-c", "ab-c", "-a", "a_b", "a.bc.", "a..bc",
    "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
    "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.bc", "a.b-c", "*.a.bc", "",
    "a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.bc",
    "a b", "a.xn--p1ai"]
- schema: {type: string, format: ipv4}
  valid: ["1.2.3.4", "01.2.3.4", "::ffff:1.2.3.4", "0001.2.3.4", "::1.2.3.4", "::ffff:01.2.3.4"]
  invalid: ["1.2.3", "::1", "256.1.1.1", ""]
- schema: {type: string, format: ipv6}
  valid: ["::1", "::ffff:1.2.3.4", "1:2:3:4:5:6:7::"]
  invalid: ["1.2.3.4", "fe80::1%a", "00001::", "::ffff:01.2.3.4", "[::1]"]
- schema: {type: string, format: cidr}
  valid: ["1.2.3.4/8", "01.2.3.4/8", "1.2.3.4/08", "::/0", "::ffff:1.2.3.4/100", "00001::/8"]
  invalid: ["1.2.3.4/33", "::/129", "1.2.3.4", "1.2.3.4/+8"]
- schema: {type: string, format: mac}
  valid: ["00:11:22:33:44:55", "00-11-22-33-44-55", "0011.2233.4455", "00:11:22:33:44:55:66:77",
    "aA:aA:aA:aA:aA:aA:aA:aA:aA:aA:aA:aA:aA:aA:aA:aA:aA:aA:aA:aA"]
  invalid: ["001122334455", "00:11:22:33:44", "0:1:2:3:4:5", "00:11-22:33:44:55"]
- schema: {type: string, format: uuid}
  valid: ["123e4567-e89b-12d3-a456-426614174000", "123E4567e89b12d3a456426614174000"]
  invalid: ["123e-4567e89b12d3a456426614174000", "{123e4567-e89b-12d3-a456-426614174000}"]
- schema: {type: string, format: uuid3}
  valid: ["123e4567-e89b-32d3-0456-426614174000"]
  invalid: ["123e4567-e89b-42d3-a456-426614174000"]
- schema: {type: string, format: uuid4}
  valid: ["123e4567-e89b-42d3-a456-426614174000"]
  invalid: ["123e4567-e89b-42d3-0456-426614174000"]
- schema: {type: string, format: uuid5}
  valid: ["123e4567e89b52d3B456426614174000"]
  invalid: ["123e4567-e89b-52d3-0456-426614174000"]
- schema: {type: string, format: bsonobjectid}
  valid: ["aaaaaaaaaaaaaaaaaaaaaaaa", "AAAAAAAAAAAAAAAAAAAAAAAA"]
  invalid: ["aaaaaaaaaaaaaaaaaaaaaaa", "gggggggggggggggggggggggg"]
- schema: {type: string, format: isbn}
  valid: ["0321751043", "978-0321751041"]
  invalid: ["0321751044"]
- schema: {type: string, format: isbn10}
  valid: ["0 321-75104 3", "080442957X"]
  invalid: ["080442957x", "9780321751041"]
- schema: {type: string, format: isbn13}
  valid: ["9780321751041"]
  invalid: ["9780321751042"]
- schema: {type: string, format: creditcard}
  valid: ["4111 1111 1111 1111", "4111x111111111111", "378282246310005", "5555555555554444",
    "6011111111111117", "30569309025904", "3530111333300000", "4222222222222"]
  invalid: ["4111111111111112", "2223003122003222", "0000000000000000"]
- schema: {type: string, format: ssn}
  valid: ["111-22-3333", "111 22 3333"]
  invalid: ["111223333", "111-223333"]
- schema: {type: string, format: hexcolor}
  valid: ["#fff", "fff", "#FFFFFF"]
  invalid: ["#ffff"]
- schema: {type: string, format: rgbcolor}
  valid: ["rgb(1,2,3)", "rgb( 1 , 2 , 255 )"]
  invalid: ["rgb(256,0,0)", "rgb(01,2,3)", "RGB(1,2,3)"]
- schema: {type: string, format: byte}
  valid: ["YQ==", "YR==", "+/+/"]
  invalid: ["", "YQ", "YQ==\n", "YW\nJj", "-_-_", "YQ==YQ=="]
- schema: {type: string, format: password}
  valid: [""]
- schema: {type: string, format: date}
  valid: ["2024-02-29", "0000-01-01", "9999-12-31"]
  invalid: ["2023-02-29", "2024-2-9", "+024-01-01", "2024-01-01T00:00:00Z", ""]
- schema: {type: string, format: date-time}
  valid: ["2024-01-01T00:00:00Z", "2024-01-01t00:00:00z", "2024-01-01T00:00:00.1234567891Z",
    "2024-01-01T00:00:00,1Z", "2024-01-01T00:00:00x1Z", "2024-01-01T00:00:00+99:99",
    "2024-01-01T00:00:00ZTx"]
  invalid: ["2024-01-01T00:00Z", "2024-01-01T00:00:00", "2024-01-01 00:00:00Z",
    "2024-01-01T00:00:60Z", "2024-01-01T24:00:00Z", "2024-01-01T00:00:00+0100", "2024-01-01", "",
    "2024-01-01T00:00:00.Z"]
- schema: {type: string, format: datetime}
  invalid: ["x"]
- schema: {type: string, format: d-a-t-e}
  invalid: ["x"]
- schema: {type: string, format: UUID}
  valid: ["x"]
- schema: {type: string, format: idn-hostname}
  valid: ["a b"]
- schema: {type: string, format: ip-v4}
  invalid: ["x"]
- schema: {type: string, format: duration}
  valid: ["1h", "1h30m", "0", "-1s", "1.5h", "1d", "1 d", "2 weeks", "P1D", "PT1H", "x1s",
    "1 hour ago", "1H", "1µs", "1μs", "1min", "1sec", "1hr", "1wk", "1 nanos", "1 milli",
    "1 micro", ".5s", "1.s", "+1s", "9999999999h", "1 days", "1secx", "1x 2s"]
  invalid: ["1", "", "1x", "1y", "h", "1mo", "1month", "99999999999999999999s", "1 dog"]
- schema: {type: string, format: int32}
  valid: ["x"]
