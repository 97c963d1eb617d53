export { SocksClient } from 'socks';
