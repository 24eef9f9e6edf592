# A network with none of our constructs. Each variable is an edit that a test reviews.
variable "ranges" { default = { pods = "10.4.0.0/16", spare = "10.5.0.0/16" } }
variable "nat_covers" { default = { nodes = ["ALL_IP_RANGES"], tools = ["ALL_IP_RANGES"] } }
variable "google_access" { default = { nodes = true, tools = true, data = true } }
variable "cidrs" { default = { nodes = "10.0.0.0/20", tools = "10.1.0.0/24", data = "10.2.0.0/24" } }
variable "addresses" { default = ["one", "three"] }
variable "denied" { default = [] }
variable "probe_rules" { default = { probes = ["80"] } }
variable "ssh_from" { default = "35.235.240.0/20" }
variable "routes" { default = { office = "192.168.0.0/16", lab = "192.168.9.0/24" } }
variable "peerings" { default = { out = ["shop", "far"], back = ["far", "shop"] } }

provider "google" {
  project = "demo-project"
  region  = "us-east4"
}

locals {
  network = google_compute_network.net["shop"].id
}

resource "google_compute_network" "net" {
  for_each                = toset(["shop", "far"])
  name                    = each.key
  auto_create_subnetworks = false
}

resource "google_compute_subnetwork" "sub" {
  for_each                 = var.cidrs
  name                     = each.key
  network                  = local.network
  ip_cidr_range            = each.value
  private_ip_google_access = var.google_access[each.key]

  dynamic "secondary_ip_range" {
    for_each = each.key == "nodes" ? var.ranges : {}
    content {
      range_name    = secondary_ip_range.key
      ip_cidr_range = secondary_ip_range.value
    }
  }
}

resource "google_compute_router" "router" {
  name    = "router"
  network = local.network
}

resource "google_compute_address" "nat" {
  for_each = toset(["one", "two", "three"])
  name     = each.key
}

resource "google_compute_router_nat" "nat" {
  name                               = "nat"
  router                             = google_compute_router.router.name
  nat_ip_allocate_option             = "MANUAL_ONLY"
  nat_ips                            = [for key in var.addresses : google_compute_address.nat[key].self_link]
  source_subnetwork_ip_ranges_to_nat = "LIST_OF_SUBNETWORKS"

  dynamic "subnetwork" {
    for_each = var.nat_covers
    content {
      name                    = google_compute_subnetwork.sub[subnetwork.key].id
      source_ip_ranges_to_nat = subnetwork.value
    }
  }
}

resource "google_compute_firewall" "probes" {
  for_each      = var.probe_rules
  name          = each.key
  network       = local.network
  source_ranges = ["35.191.0.0/16", "130.211.0.0/22"]
  target_tags   = ["nodes"]

  allow {
    protocol = "tcp"
    ports    = each.value
  }
}

resource "google_compute_firewall" "ssh" {
  name          = "ssh"
  network       = google_compute_network.net["shop"].name
  source_ranges = [var.ssh_from]
  target_tags   = ["bastion"]

  allow {
    protocol = "tcp"
    ports    = ["22"]
  }
}

resource "google_compute_firewall" "deny" {
  for_each      = toset(var.denied)
  name          = "deny"
  network       = local.network
  priority      = 100
  source_ranges = [each.key]

  deny {
    protocol = "all"
  }
}

resource "google_compute_route" "to" {
  for_each    = var.routes
  name        = each.key
  network     = local.network
  dest_range  = each.value
  next_hop_ip = "10.0.0.9"
}

resource "google_compute_network_peering" "peer" {
  for_each     = var.peerings
  name         = each.key
  network      = google_compute_network.net[each.value[0]].self_link
  peer_network = google_compute_network.net[each.value[1]].self_link
}
