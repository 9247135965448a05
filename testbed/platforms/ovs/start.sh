# Starts Open vSwitch with the bridge $bridge, and the arguments as its ports.
mkdir /run/openvswitch
export OVS_DBDIR=/run/lab OVS_LOGDIR=/run/lab OVS_SYSCONFDIR=/run/lab OVS_RUNDIR=/run/openvswitch
ovsdb-tool create conf.db
ovsdb-server conf.db --remote=punix:$OVS_RUNDIR/db.sock --pidfile --detach --no-chdir -vconsole:err
ovs-vsctl --no-wait init
# The dummy datapath is the userspace one, without its need for root and /dev/net/tun.
ovs-vswitchd --enable-dummy --disable-system --pidfile --detach -vconsole:err
ports=
for port; do ports="$ports -- add-port $bridge $port -- set interface $port type=system"; done
ovs-vsctl add-br "$bridge" -- set bridge "$bridge" datapath_type=dummy $ports
login_variables=OVS_RUNDIR=$OVS_RUNDIR
