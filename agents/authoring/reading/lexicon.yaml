# English words for the terms of goals/terms.py, as regular expressions.
# <NAME> is one of `words`, and a pattern matches whole words in any letter case.
version: 1

words:
  frames: '(?:frames?|packets?|traffic|broadcasts?|multicasts?|unicasts?|datagrams?|connections?)'
  gap: '(?:[\w''/.:-]+,? ){0,4}?'
  enters: '(?:receiv\w+ (?:on|by|at)|arriv\w+ (?:on|at)|enter\w*|ingress\w*|into|from|(?:came|comes?|coming) in (?:on|at|through)|(?:accepted|admitted) on)'
  leaves: '(?:leav\w+|egress\w*|exit\w*|out(?: of| on)?|towards?|to|(?:sent|transmitted|forwarded|delivered) (?:on|over)|reach\w*)'
  bpdu: '(?:(?:configuration |config )?bpdus?|hellos?)'
  list: '(?:acls?|access[ -](?:control )?lists?|(?<!allowed )(?<!vlan )list|filter)'
  rule: '(?:rules?|entry|entries|aces?|statements?|lines?)'

features:
  acl: '<list>|aces?|deny|denying|denied|port filtering|permit|tcp|udp|icmp\w*|telnet|ssh|https?|ipv[46]|subnet|rules?|match\w* <gap>entr(?:y|ies)|hit count\w*'
  stp: 'r?stp|spanning|bpdus?|root|802\.1[dw]|designated|alternate|edge ports?|portfast|bridge (?:id|priority)|path cost|topology change|(?:blocking|blocked|discarding|learning|listening) (?:state|port)'
  fdb: 'mac|learn\w*|age(?:s|d|ing)?|aging|static\w*|(?:un)?known|address table|forwarding (?:table|database)|fdb|unicast|destination|moved to another port'

# No step of a scenario can show these.
beyond: |-
  poe\+?|lacp|lag|link aggregation|port[ -]channel|mstp?|pvst\+?|vtp|dtp|qos|snmp|syslog|radius|tacacs\+?|igmp
  |ospf|bgp|(?<!without any )(?<!without a )rout(?:ed|er|es|ing)|line[ -]rate|latency|bandwidth|throughput|[gmk]bit/s|[gm]bps|storm
  |mirror\w*|private vlans?|port[ -]security|reboot\w*|reload\w*|loop guard|egress acl|jumbo|fans?

# Each of these changes what a requirement means. Left unread, it makes the reading unsure.
weighty: |-
  (?!802\.1q\b)(?<!802\.)\d\S*|source|destination|flags?|bits?|timers?|costs?|priorit\w+|advertis\w+|announc\w+|except|unless
  |until|instead|both|every other|transmits|outbound|outgoing|back|counters?|seconds?|inner|outer|dei
  |regardless|irrespective|whatever (?:its|the\w*)|wherever|no matter|(?:any|every|all) vlans?|last|longest|specific

# The first that matches takes its words. A space in `means` is "and", and a bar is "or".
conditions:
  acl:
    - {says: 'permit\w* (?:\S+ ){0,8}?(?:before|preced\w+|above|ahead of|followed by) <gap>deny|deny (?:\S+ ){0,8}?(?:after|below|follows) <gap>permit|(?:earlier|first) permit|later deny', means: permit_before_deny}
    - {says: 'deny\w* (?:\S+ ){0,8}?(?:before|preced\w+|above|ahead of|followed by) <gap>permit|permit (?:\S+ ){0,8}?(?:after|below|follows) <gap>deny|(?:earlier|first) deny|later permit', means: deny_before_permit, allows: deny_matches}
    - {says: 'first[ -]match\w*|in (?:sequence|order)|top[ -](?:down|to[ -]bottom)|overlap\w*|first <rule>', means: permit_before_deny|deny_before_permit, allows: deny_matches}
    - {says: 'implicit\w*(?: deny)?|by default|(?:match\w* no(?:ne)?|no <gap>match\w*|not match\w* any|unmatched)(?! <gap>deny)', means: no_rule_matches}
    - {says: 'match\w* no(?:ne)?|not match\w* any|everything else|all other <gap><frames>', means: no_rule_matches|passes_a_deny}
    - {says: 'not match\w*|non-matching|(?<!every )other(?! port)|outside|neighbouring', means: no_rule_matches|passes_a_deny|other_family}
    - {says: '(?:including |at )?both (?:end|boundar|limit)\w*(?: values)?', means: at_rule_edge}
    - {says: 'ipv6(?=.* ipv4 <list>)|ipv4(?=.* ipv6 <list>)', means: other_family}
    - {says: 'non-ip|arp', only_with: 'mac|ethertype', means: mac_acl}
    - {says: 'non-ip|arp', means: other_family}
    - {says: '(?:<list> <gap>)(?:removed|unbound|detached|deleted|taken off|withdrawn)|(?:remov|unbind|detach|delet)\w+ (?:an? |the )?<list>', means: acl_removed}
    - {says: 'added|adding|append\w+|insert\w+|edit\w+|modif\w+|replac\w+|remov\w+|delet\w+', means: acl_edited, allows: deny_matches no_rule_matches}
    - {says: '(?:one more|more <gap>)than|exceed\w*|beyond|over (?:the|its) limit', means: acl_overfull}
    - {says: '(?:advertised )?(?:maximum|capacity|limit)|full(?! connect| access)', means: acl_full}
    - {says: '(?:an)?other ports?', means: acl_elsewhere}
    - {says: &deny_matches 'deny <rule>|<rule> (?:denying|that denies)|(?:a|the) deny|denied <frames>|denying|<list> (?:that )?denies', means: deny_matches|passes_a_deny|other_family, only_with: 'not match|non-matching|other|outside|non-ip|arp|not (?:stop|affect|block|drop)'}
    - {says: *deny_matches, means: deny_matches}
    - {says: &permit_matches 'permit <rule>|<rule> (?:permitting|that permits)|(?:a|the) permit|permitted <frames>', means: permit_matches|no_rule_matches, only_with: 'not match|match\w* no|other|outside|else'}
    - {says: *permit_matches, means: permit_matches}
    - {says: 'source ports?', means: by_source_port}
    - {says: 'destination ports?', means: by_destination_port}
    - {says: 'ranges?', means: by_port_range|by_prefix}
    - {says: 'source(?: ip(?:v[46])?| mac)?(?: address(?:es)?)?', means: by_source}
    - {says: 'destination(?: ip(?:v[46])?| mac)?(?: address(?:es)?)?', means: by_destination}
    - {says: 'subnets?|prefix(?:es)?', means: by_prefix}
    - {says: 'tcp|telnet|ssh|https?', means: by_tcp}
    - {says: udp, means: by_udp}
    - {says: 'icmp\w*|pings?', means: by_icmp}
    - {says: 'ipv4 <list>', means: ipv4_acl}
    - {says: 'ipv6(?= <list>)|ipv6(?!.*ipv4)(?<!ipv4)', means: ipv6_acl|other_family}
    - {says: 'mac(?: address)?', means: mac_acl}
  stp:
    - {says: 'bpdu[ -]?guard\w*', means: bpdu_guard, allows: hears_better_root edge_port}
    - {says: 'root[ -]?guard\w*', means: root_guard, allows: hears_better_root worse_way}
    - {says: 'non-edge|advertis\w+(?= an? (?:superior|better|inferior|worse))'}
    - {says: 'edge(?: ports?)?|portfast', means: edge_port}
    - {says: '(?:malformed|truncated|corrupt\w*|invalid|expired)|message age(?: \S+){0,4} max age|protocol id\w*', means: hears_bad_bpdu}
    - {says: 'its own <bpdu>|loop\w* (?:back|together)|cabled (?:together|to each other)|(?:patch|cabl|connect|plug)\w* (?:\S+ ){0,6}?(?:together|to each other)|same (?:segment|lan|hub)|backup', means: hears_itself, allows: port_blocked}
    - {says: '(?:a |the )?(?:proposal|agreement)s?(?! flag)', means: hears_handshake, allows: hears_better_root}
    - {says: 'tcns?|topology change notifications?', means: hears_notification}
    - {says: 'topology changes?', means: hears_change, allows: hears_better_root host_forgotten}
    - {says: '(?:legacy|802\.1d) (?:neighbou?r|bridge|<bpdu>)', means: hears_legacy}
    - {says: 'root port <gap>(?:fails?|goes down|los\w+|is lost)|los\w+ (?:of )?(?:the|its) root port', means: root_port_lost, allows: hears_better_root}
    - {says: 'silent|stops? (?:sending|receiving|hearing|arriving)|no (?:more|longer) <gap><bpdu>|ceas\w+|expires?|max age', means: neighbour_silent}
    - {says: 'port priority|equal[ -]cost|same cost|costs are equal|identical|tie\w*', means: by_tie_break, allows: hears_better_root worse_way}
    - {says: '(?:lowe|cheape|least|smalle)\w*[ -](?:total |overall )?(?:root )?(?:path )?cost', means: by_cost best_way, allows: hears_better_root}
    - {says: '(?:highe|deare|greate|large)\w*[ -](?:total |overall )?(?:root )?(?:path )?cost', means: by_cost worse_way, allows: hears_better_root}
    - {says: 'no (?:better|superior)', means: hears_worse_root|neighbour_silent}
    - {says: 'inferior|worse|numerically higher|higher bridge id', means: hears_worse_root|worse_way, allows: hears_better_root}
    - {says: 'superior|better|numerically lower|lower (?:bridge |root )?(?:id\w*|priority)', means: hears_better_root}
    - {says: '(?:two|redundant|parallel|second) <gap>(?:links?|paths?|ports?)|uplinks?', allows: hears_better_root worse_way}
    - {says: '(?:alternate|blocked|blocking) port', only_with: 'fail\w*|los[est]\w*|down|takes? over|expires?|silent', allows: hears_better_root}
    - {says: '(?:blocking|blocked|discarding|listening|alternate) (?:state|port|role)|port (?:that (?:\w+ ){0,2}(?:is|has) )?blocked', means: port_blocked|worse_way, allows: hears_better_root}
    - {says: 'learning (?:state|port)', means: port_learning}
    - {says: '(?:link|port) <gap>(?:goes down|is down|fails)|los\w+ (?:its )?link', means: link_down}
    - {says: '(?:comes?|coming|brought) up|link[ -]up|plugged in', means: link_comes_up}
    - {says: 'immediately|at once|as soon as(?! <gap><bpdu>)|without (?:any )?(?:delay|waiting(?: for <gap>(?:delay|timer)s?)?)|straight', means: at_once}
    - {says: 'forward delays?(?: timers?)?', means: takes_time}
    - {says: '(?:receiv|hear|see)\w* (?:any |an? )?<bpdu>', means: hears_better_root|hears_worse_root}
    - {says: 'designated ports?', only_with: 'send\w*|transmit\w*', means: rstp|legacy_stp}
    - {says: 'rstp|rapid|802\.1w', means: rstp}
    - {says: '802\.1d|legacy|classic', means: legacy_stp}
  fdb:
    - {says: 'static\w*(?: configured)?', means: static_entry}
    - {says: '(?:is |has )?moved?s? to (?:another|a different|a new) port|moves|roams|(?:a different|another|a new) port', means: host_moved|static_entry}
    - {says: 'flush\w*|clear\w+', means: after_flush, allows: host_forgotten}
    - {says: 'age?ing(?: time\w*)?|silent|idle|inactive', means: after_ageing, allows: host_forgotten}
    - {says: '(?:link|port) (?:goes|is) down', means: link_down, allows: host_forgotten}
    - {says: '(?:destination <gap>)?same port|(?:destination <gap>)?port (?:that )?it (?:arrived|came in) on|ingress port itself', means: host_on_same_port}
    - {says: '(?:two|different|separate) vlans|per[ -]vlan', means: known_in_other_vlan}
    - {says: 'capacity|as many|full', means: table_full|table_overfull}
    - {says: 'previously known'}
    - {says: 'unknown(?: unicast| destination)?|not (?:yet )?(?:know|been learn|learn)\w*|unlearn\w+', means: unknown_unicast}
    - {says: 'source (?:mac )?address(?:es)?|source'}
    - {says: 'known(?: unicast| destination)?|destination(?= has been)|(?:has been|once) learn\w+|learn(?:ed|t) (?:unicast|destination|address|mac|host)', means: known_unicast|listed|not_listed|host_forgotten}
  vlan:
    - {says: '(?:no|without an?y?) native(?: vlan)?', means: no_native_vlan}
    - {says: 'priority[ -]tagged|v(?:lan )?id (?:of )?0|vlan 0', means: priority_tagged}
    - {says: 'double[ -]tagged|two tags|inner tag|q-?in-?q', means: double_tagged, allows: foreign_tag}
    - {says: '802\.1ad|s-tag\w*|service tag\w*', means: service_tag}
    - {says: '(?:802\.1p |pcp |cos )?priority(?: bits?| value)?|pcp|cos', means: with_priority}
    - {says: 'full[ -]sized?|maximum[ -]size\w*|15[012]\d[ -]bytes?', means: full_size}
    - {says: 'lldp|link-local|reserved (?:multicast |group )?address\w*', means: reserved_address}
    - {says: '(?:multicast|group) source', means: group_source}
    - {says: 'vlan <gap>(?:deleted|removed from the (?:switch|database))|delet\w+ (?:a |the )?vlan', means: vlan_deleted}
    - {says: '(?:removed|pruned|taken) (?:from|off|out of)|(?:remov|prun)\w+', means: after_change other_vlan|foreign_tag}
    - {says: 'chang\w+|convert\w+|moved|moving|reassign\w+|add(?:s|ed|ing)?', means: after_change}
    - {says: '(?:old|former|previous|original) (?:vlan|one)|used to (?:be|belong)', means: at_former_member|foreign_tag, allows: other_vlan}
    - {says: '(?:regardless of|irrespective of|whatever|no matter) <gap>(?:vlans?|allowed)', means: other_vlan|foreign_tag}
    - {says: 'flap\w*|bounc\w+|down and (?:back )?up|link comes back(?: up)?', means: after_flap}
    - {says: 'shut ?down|administratively down|disabled|is down', means: link_down}
    - {says: 'not (?:be )?(?:in|on) (?:the |its |that )?(?:trunk''s )?allowed(?: vlan)?(?: list)?|not (?:a member|allow|carr|permit|configur|belong)\w*|non-member|disallowed|foreign', means: other_vlan|foreign_tag}
    - {says: &other '(?:an)?other vlans?|different vlans?|separate vlans|between vlans|outside', only_with: 'tagged (?:with|for)|tag of', means: other_vlan|foreign_tag}
    - {says: *other, means: other_vlan}
    - {says: '(?:its|the port''s) own (?:vlan''s )?(?:tag|vid)|tagged with (?:its|the port''s) own', means: own_tag}
    - {says: 'same vlan|(?:its|their) (?:own )?vlan|members? (?:ports? )?of|(?:of|in) (?:the|that) vlan', means: same_vlan}
    - {says: 'native(?: vlan)?', means: into_native|at_native}
    - {says: '<enters> <gap>(?:trunks?|uplinks?)(?: trunk)?(?: ports?)?', means: into_trunk}
    - {says: '<leaves> <gap>(?:trunks?|uplinks?)(?: trunk)?(?: ports?)?', means: at_trunk}
    - {says: '(?:trunks?|uplinks?)', means: into_trunk|at_trunk}
    - {says: '<enters> <gap>access(?: ports?)?', means: into_access}
    - {says: '<leaves> <gap>access(?: ports?)?', means: at_access}
    - {says: 'access (?:ports?|mode)', means: into_access|at_access}
    - {says: untagged, means: untagged}
    - {says: 'tagged', means: tagged}
    - {says: '(?:highest|largest|maximum) <gap>vlan(?: id)?(?:,? 4094)?', means: highest_vlan}
    - {says: 'broadcasts?', means: broadcast}
    - {says: 'multicasts?', means: multicast}

# `means` holds as it stands, and `negated` after a "not".
outcomes:
  acl:
    - {says: '(?:hit )?count\w*|increment\w*', means: counted, allows: deny_matches}
    - {says: 'covers?', means: arrives|stopped}
    - {says: 'restores?', means: arrives}
    - {says: 'enforc\w+|holds?|supports?', means: enforced|stopped}
    - {says: 'affect\w*|interfer\w+|disturb\w*', means: stopped, negated: arrives}
    - {says: 'takes? effect|appl(?:y|ies)|match(?:es)?(?<=must match|hall match)|takes? precedence|wins?|decides?|evaluat\w+|determines?', means: arrives|stopped, negated: arrives}
  stp:
    - {says: '(?:(?:becomes?|be|is|are|as|elected|makes it|into) (?:the |a |its |our |new )*)root ports?|takes? over(?! as (?:the )?root(?! port))|prefer\w*|wins?|chosen|choos\w+|select\w*', means: root_port, negated: designated_port|blocks}
    - {says: '(?:becomes?|be|is|remains?|stays?|as|itself) (?:the |a )?root(?: bridge)?', means: root_bridge, negated: root_port}
    - {says: '(?:becomes?|be|is|remains?|stays?) (?:the |a )?designated', means: designated_port}
    - {says: 'ignor\w+', means: designated_port}
    - {says: 'affect\w*|chang(?:es?|ed)(?! notif)', negated: designated_port}
    - {says: '(?:skip|bypass)\w* <gap>(?:listening|learning)(?: and learning)?(?: states?)?', means: forwards, implies: at_once}
    - {says: '(?:send|transmit|emit|originat)\w* <gap><bpdu>', means: sends_bpdus, negated: sends_no_bpdus}
    - {says: '(?:forward|pass|relay)\w*(?= <gap><frames>)', means: arrives, negated: stopped}
    - {says: 'err-?disabl\w*|error-disabl\w*|out of service|shut(?:s|down)?|disabl\w+', means: is_shut, negated: forwards}
    - {says: 'block\w*|discarding|(?:becomes?|be) (?:an? |the )?(?:alternate|backup)|root-inconsistent', means: blocks, negated: forwards}
    - {says: 'listening', means: listens}
    - {says: '(?:learn|record)s? (?:source |mac |any )*address\w*', means: listed, negated: not_listed}
    - {says: 'flush\w*', means: not_listed, negated: listed}
    - {says: 'forward(?:s|ing)?(?! delay)', means: forwards, negated: blocks|stopped|learns}
  fdb:
    - {says: 'removed|purged|expires?|age[sd]? out|forg[eo]t\w*|flushed', means: not_listed, negated: listed, allows: host_forgotten}
    - {says: 'overrid\w+|overwrit\w+', means: not_listed, negated: listed}
    - {says: 'learn(?:s|ed|t)?|appears? in|listed|holds?', means: listed, negated: not_listed}
    - {says: 'follows?', means: only_to_host}
  vlan:
    - {says: 'flood\w*', means: flooded, negated: only_to_host}
    - {says: 'reject\w*|refus\w+', means: refused|stopped, negated: arrives}
    - {says: 'strip\w*|(?:remove|pop|lose)s? <gap>(?:tag|header)', means: arrives_untagged, negated: arrives_tagged}
    - {says: '(?:add|insert|push)\w* <gap>(?:tag|header)|(?:is|are|be|gets?) tagged', means: arrives_tagged, negated: arrives_untagged}
    - {says: '(?:stay|remain)\w* (?:with)?in|confined|contained|isolat\w+|separat\w+|segregat\w+|apart', means: stopped, negated: arrives, implies: other_vlan}
    - {says: 'leak\w*|cross(?:es)?', means: arrives, negated: stopped, implies: other_vlan}
    - {says: 'drop\w*|discard\w*|block\w*|filter(?:s|ed)?|den(?:y|ies|ied)|stops?|prevent\w*|thrown? away|throws away|cuts? (?:\w+ )?off', means: stopped, negated: arrives}
    - {says: 'preserv\w+|retain\w*|keeps?(?! \w+ing)|kept|survives?(?<!to survive)|untouched|unchanged|intact', means: arrives_tagged}
    - says: |-
        reach\w*|forward\w*|deliver\w*|arriv\w+|pass\w*|receiv\w+|send\w*|sent|transmit\w*|leav\w+|egress\w*
        |exit\w*|relay\w*|accept\w*|admit\w*|permit(?:s|ted)?|allow(?:s|ed)?|lets?|gets?|sees?|seen|appears?
        |classif\w+|assigned|placed|puts?|belongs?|carr(?:y|ies|ied)|communicat\w+|talks?|flows?
        |(?:go|goes|comes?) out|exchang\w+|works?|travers\w+
      means: arrives
      negated: stopped
